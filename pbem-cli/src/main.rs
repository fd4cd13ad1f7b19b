fn main() -> std::process::ExitCode {
    pbem_cli::run()
}
