//! A board's PNG, against what resvg paints from the same board's SVG.

use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{self, FontData, FontKey};

use crate::support::Circle;

struct DejaVu;

impl usvg::FontResolver for DejaVu {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        Some(FontKey(font.weight().into()))
    }

    fn select_fallback(&self, _: char, _: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        Some(FontKey(400))
    }

    fn load(&self, FontKey(weight): FontKey) -> Option<FontData> {
        let face = if weight == 400 { dejavu::sans::regular() } else { dejavu::sans::bold() };
        Some(FontData::new(face, 0))
    }
}

/// Two painters shade an edge a little differently, but a lost letter or line is far off.
fn assert_alike(circle: &Circle, what: &str) {
    const MIDDLE: u32 = 700;
    let resolvers = usvg::Resolvers { font: &DejaVu, ..Default::default() };
    let tree =
        usvg::Tree::from_str(&circle.read("it.svg"), &Default::default(), &resolvers).unwrap();
    let (ours, size) =
        (Pixmap::load_png(circle.path("it.png")).unwrap(), tree.size().to_int_size());
    assert_eq!((ours.width(), ours.height()), size.dimensions());
    let (width, height) = (size.width().min(MIDDLE), size.height().min(MIDDLE));
    let (left, top) = ((size.width() - width) / 2, (size.height() - height) / 2);
    let mut theirs = Pixmap::new(width, height).unwrap();
    theirs.fill(Color::WHITE);
    let shift = Transform::from_translate(-(left as f32), -(top as f32));
    resvg::render(&tree, shift, &mut theirs.as_mut());
    let is_far_off = |at: &u32| {
        let (x, y) = (at % width, at / width);
        let [a, b] = [ours.pixel(left + x, top + y), theirs.pixel(x, y)].map(Option::unwrap);
        let sum =
            [a.red().abs_diff(b.red()), a.green().abs_diff(b.green()), a.blue().abs_diff(b.blue())];
        sum.into_iter().max() > Some(48)
    };
    let far_off = (0..width * height).filter(is_far_off).count();
    assert!(far_off < 500, "{far_off} pixels of {what} are far off");
}

#[test]
fn each_shipped_board_is_painted_as_resvg_paints_it() {
    let circle = Circle::new();
    for name in ["blood-on-the-snow-3", "rebellion-unfinished", "mill-ford"] {
        let log = format!("{}/../logs/{name}.pbem", env!("CARGO_MANIFEST_DIR"));
        circle.write("game.pbem", std::fs::read(log).unwrap());
        for kind in ["svg", "png"] {
            circle.player("judge").ok(&format!("show game.pbem --picture it.{kind}"));
        }
        assert_alike(&circle, name);
    }
}

#[test]
fn a_map_is_painted_from_each_kind_of_picture_at_any_size() {
    let quarters = |x, y| image::Rgba([255 * u8::from(x < 300), 255 * u8::from(y < 200), 0, 255]);
    let map = image::DynamicImage::from(image::RgbaImage::from_fn(600, 400, quarters)).into_rgb8();
    for (kind, size) in [("png", 600), ("jpg", 600), ("gif", 600), ("webp", 900), ("png", 150)] {
        let circle = Circle::new();
        map.save(circle.path(&format!("map.{kind}"))).unwrap();
        let maps = format!("[{{name='m',picture='map.{kind}',size=[{size},{}]}}]", size * 2 / 3);
        circle.write("table.toml", format!("rules='table'\nmaps={maps}"));
        let alice = circle.player("alice");
        alice.ok("new ice --scenario table.toml --me alice --seat bob");
        alice.ok("show --picture it.svg");
        alice.ok("show --picture it.png");
        assert_alike(&circle, &format!("a {kind} that is {size} wide"));
    }
}
