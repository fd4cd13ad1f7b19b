//! Learning a game on the page: its rules, and its guided opening.

use pbem_core::{Invitation, Level, Scenario};
use pulldown_cmark::{Options, Parser, html};

use pbem_client::actions::invite;
use pbem_client::failure::{Failure, Result};
use pbem_client::records::Home;
use pbem_client::text::slug;

pub fn manual(home: &Home, game: &str) -> Result<Option<String>> {
    let game = home.game(&home.pick(Some(game))?)?;
    Ok(manual_of(game.log.game().scenario()))
}

/// As HTML.
pub fn manual_of(scenario: &Scenario) -> Option<String> {
    scenario.manual().map(|text| {
        let mut page = String::new();
        html::push_html(&mut page, Parser::new_ext(text, Options::ENABLE_TABLES));
        page
    })
}

/// Gives the game's name. Nobody is asked his name for it.
pub fn start(home: &Home, scenario: &str) -> Result<String> {
    let lesson = Scenario::shipped(scenario).and_then(|it| it.lesson());
    let (lesson, side) = lesson.ok_or_else(|| {
        Failure::new(format!("`{scenario:.64}` has no guided opening"))
            .hint("Start an ordinary game against the computer.")
    })?;
    let me = home.identity()?.map_or("Newcomer".to_owned(), |me| me.typed_name().replace(':', " "));
    let other = lesson.usual_sides(2)?.into_iter().find(|it| it != side);
    let seat = |name: &str, side| {
        let mut seat = invite(name);
        seat.side = side;
        seat
    };
    let seats = vec![
        seat(&me, Some(side.to_owned())),
        seat(if slug(&me) == "computer" { "Computer 2" } else { "Computer" }, other),
    ];
    let (title, locked) = (lesson.title().to_owned(), home.lock()?);
    let mut game =
        locked.start(&home.free_name(&title), Invitation::new(&title, lesson, seats))?.game;
    game.record.bots = Level::Easy;
    Ok(locked.let_bots_play(game, None)?.name)
}
