//! A scene's SVG, read into outlines and pictures.

use std::collections::BTreeMap;
use std::sync::Mutex;

use pbem_client::records::art::{Picture, media_type};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, FontData, FontKey, ImageKind, roxmltree};

pub struct Outlines {
    pub tree: usvg::Tree,
    /// For each group that is used again beside itself, as a row of hexes' names is, how far each use
    /// is moved. Those uses are not in the tree, whose reader would shape their text anew for each.
    pub repeats: BTreeMap<String, Vec<(f64, f64)>>,
}

pub fn read(
    document: &roxmltree::Document,
    mut style_sheet: String,
) -> Result<Outlines, usvg::Error> {
    let repeats = repeats(document);
    style_sheet.extend(repeats.keys().map(|id| format!("use[href='#{id}']{{display:none}}")));
    // A module's SVG may name no file, and may embed only what could have been imported.
    let usual = usvg::ImageHrefResolver::default_data_resolver();
    let drawn = Mutex::new(BTreeMap::<_, ImageKind>::new());
    let image_href = usvg::ImageHrefResolver {
        resolve_data: Box::new(move |_, file, options, resolvers| {
            let sha256 = Picture::of(&file).ok()?.sha256;
            let known = drawn.lock().ok()?.get(&sha256).cloned();
            let image = known
                .or_else(|| flattened(usual(media_type(&file)?, file, options, resolvers)?))?;
            drawn.lock().ok()?.insert(sha256, image.clone());
            Some(image)
        }),
        resolve_string: Box::new(|_, _, _| None),
    };
    let options = usvg::Options { style_sheet: Some(style_sheet), ..usvg::Options::default() };
    let resolvers = usvg::Resolvers { image_href, font: &BuiltInFont };
    Ok(Outlines { tree: usvg::Tree::from_xmltree(document, &options, &resolvers)?, repeats })
}

fn repeats(document: &roxmltree::Document) -> BTreeMap<String, Vec<(f64, f64)>> {
    let groups = document.descendants().filter(|it| it.has_tag_name("g"));
    let repeated = groups.filter_map(|group| {
        let id = group.attribute("id")?;
        let uses =
            group.next_siblings().filter(|it| it.attribute("href") == Some(&format!("#{id}")));
        let offsets = Vec::from_iter(uses.filter_map(|it| {
            Some((it.attribute("x")?.parse().ok()?, it.attribute("y")?.parse().ok()?))
        }));
        (!offsets.is_empty()).then(|| (id.to_owned(), offsets))
    });
    repeated.collect()
}

/// A module's SVG may use all of that format, and our painter knows only what a scene does.
fn flattened(image: ImageKind) -> Option<ImageKind> {
    let ImageKind::SVG(tree) = image else { return Some(image) };
    let scale = (3000.0 / tree.size().width().max(tree.size().height())).min(1.0);
    let size = tree.size().to_int_size().scale_by(scale)?;
    let mut canvas = Pixmap::new(size.width(), size.height())?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut canvas.as_mut());
    Some(ImageKind::PNG(canvas.encode_png().ok()?.into()))
}

/// It stands for every font, so that every computer draws the same.
struct BuiltInFont;

impl usvg::FontResolver for BuiltInFont {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        Some(FontKey((font.weight() > 500).into()))
    }

    /// The regular face has letters that the bold lacks.
    fn select_fallback(&self, _: char, _: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn load(&self, FontKey(bold): FontKey) -> Option<FontData> {
        let face = if bold == 1 { dejavu::sans::bold() } else { dejavu::sans::regular() };
        Some(FontData::new(face, 0))
    }
}
