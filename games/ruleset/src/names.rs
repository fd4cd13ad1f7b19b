//! Names for seats, sides and files, from whatever a person typed.

/// What a person typed for a name, as a seat, a side or a file may be called: "José" is `jose`.
pub fn slug(typed: &str) -> String {
    let ascii = deunicode::deunicode(typed).to_lowercase();
    let words = ascii.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '-'));
    let slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    slug.chars().take(64).collect()
}

/// A slug as every system can name a file: Windows keeps some names for its devices.
pub fn portable(slug: &str) -> String {
    let device = matches!(
        slug.trim_end_matches(|c: char| c.is_ascii_digit()),
        "con" | "prn" | "aux" | "nul" | "com" | "lpt"
    );
    if device && slug.len() <= 4 { format!("{slug}_") } else { slug.to_owned() }
}

/// A name from a log, made safe for any file system and any header.
pub fn file_name(name: &str) -> String {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let stem = Some(slug(stem)).filter(|stem| !stem.is_empty());
    let stem = portable(stem.as_deref().unwrap_or("file"));
    match slug(extension) {
        extension if extension.is_empty() => stem,
        extension => format!("{stem}.{extension:.16}"),
    }
}
