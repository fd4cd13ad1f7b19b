//! What mail programs and people do to a turn.

pub fn quoted(text: &str, mark: &str) -> String {
    text.lines().map(|line| format!("{mark}{line}\n")).collect()
}

pub fn rewrapped(text: &str, columns: usize) -> String {
    let joined: Vec<char> = text.replace('\n', " ").chars().collect();
    joined.chunks(columns).map(|row| row.iter().collect::<String>() + "\n").collect()
}
