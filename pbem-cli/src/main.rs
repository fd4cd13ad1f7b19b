/// A replay frees on one thread what it allocated on another, which the system's allocators do slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    pbem_cli::run()
}
