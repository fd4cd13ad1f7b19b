use super::{Pairing, Result, Round};

fn read(list: &str) -> Result<Round> {
    super::read(list, &["ann", "ben", "cat", "dan", "director", "mary-lou"], &[])
}

/// Each game as "ann:romans ben", or the refusal, as for a scenario that has sides.
fn seated(list: &str) -> std::result::Result<String, String> {
    let spell = |game: Pairing| {
        game.doubt.map_or(Ok(()), |doubt| Err(doubt.reason))?;
        let seats = game.players.into_iter().map(|it| [Some(it.name), it.side]);
        let seats = seats.map(|seat| seat.into_iter().flatten().collect::<Vec<_>>().join(":"));
        Ok(seats.collect::<Vec<_>>().join(" "))
    };
    let games = read(list).map_err(|failure| failure.reason)?.games.into_iter().map(spell);
    games.collect::<std::result::Result<Vec<_>, _>>().map(|games| games.join(", "))
}

#[track_caller]
fn all_seat(expected: &str, lists: &[&str]) {
    for list in lists {
        assert_eq!(seated(list).as_deref(), Ok(expected), "{list}");
    }
}

#[track_caller]
fn all_refused(lists: &[(&str, &str)]) {
    for (list, words) in lists {
        let read = seated(list);
        assert!(read.as_ref().is_err_and(|reason| reason.contains(words)), "{list}: {read:?}");
    }
}

#[test]
fn sides_are_read_wherever_they_are_given() {
    all_seat(
        "ann:judeans ben:romans",
        &[
            "Judeans,Romans\nAnn,Ben",
            "Judaean Player,Roman player\nAnn,Ben",
            "Player 1 (Judeans),Player 2 (Romans)\nAnn,Ben",
            "Jewish commander,Rome\nAnn,Ben",
            "Side Judean,Side: Roman\nAnn,Ben",
            "Plays Judeans,Plays Romans\nAnn,Ben",
            "Table,Player 1,Side,Player 2,Side\n1,Ann,Judeans,Ben,Romans",
            "Side,Player,Side,Player\nJudean,Ann,Roman,Ben",
            "Player 1,Player 2,P2 side,P1 side\nAnn,Ben,Romans,Judeans",
            "Player A,Army,Player B,Army\nAnn,Judeans,Ben,Romans",
            "1,Ann,Judeans,Ben,Romans",
            "Ann (Judeans),Ben (Romans)",
            "Judeans: Ann;Ben - Romans",
            ",Judeans,,Romans,\nTable,Name,Email,Name,Email\n1,Ann,a@example.org,Ben,b@example.org",
            "Player 1,Player 2\nJudeans,Romans\nAnn,Ben",
            "Player 1,Player 2,Romans,Judeans\nAnn,Ben,Ben,Ann",
            "Romans v Judeans\nJudeans,Romans,Roman VP,Notes\nAnn,Ben,3,Romans bid 2",
        ],
    );
    all_seat("ann:judeans ben", &["Player 1,Player 2,Player 1's side\nAnn,Ben,Judeans"]);
    all_seat("ann ben:romans", &["Player 1,Player 2,Romans\nAnn,Ben,Ben"]);
    all_seat("mary-lou:romans ann", &["Mary Lou (Romans),Ann"]);
    all_seat("ann:axis ben:allies", &["Player,Side,Player,Side\nAnn,Axis,Ben,Allies"]);
}

#[test]
fn sides_that_could_be_read_two_ways_are_refused() {
    all_refused(&[
        (
            "Player 1,Player 2,Side\nAnn,Ben,Judeans",
            "column C (`Side`) gives a side, but not whose",
        ),
        ("Ann,Ben,Judeans", "column C gives a side"),
        ("Attacker,Defender\nAnn,Ben", "column A (`Attacker`) may mean a side"),
        ("Table,Rebels,Legions\n1,Ann,Ben", "`Rebels`"),
        ("Table,vs Romans,vs Judeans\n1,Ann,Ben", "`vs Romans`"),
        ("Player 1,Player 2,Romans\nAnn,Ben,2", "line 2: `2` is not on the roster"),
        ("Player 1,Player 2,Who has the Romans\nAnn,Ben,2", "`Who has the Romans`"),
        ("Player 1,Player 2,Notes\nAnn,Ben,Ann takes the Judeans", "line 2: `Ann takes"),
        ("Romans,Judeans,Notes\nAnn,Ben,Ann takes the Judeans", "line 2: `Ann takes"),
        ("Romans,Judeans,Notes\nAnn,Ben,sides swapped", "line 2: `sides swapped`"),
        ("Romans,Judeans,Swap?\nAnn,Ben,yes", "line 2: `yes`"),
        ("Player 1,Player 2,Bid\nAnn,Ben,J", "line 2: `J`"),
        ("First named plays the Judeans\nAnn,Ben", "line 1: `First named"),
        ("Romans,Judeans\nAnn (Judeans),Ben", "ann is given two sides, romans and judeans"),
        ("Romans,Judeans\nAnn,Ben\nJudeans,Romans\nCat,Dan", "line 3: `Judeans`"),
    ]);
    let open = read("White,Black\nAnn,Ben").unwrap().games.remove(0);
    assert_eq!(open.players.len(), 2, "the open table has no sides to swap");
}

#[test]
fn only_players_are_seated() {
    all_seat(
        "ann ben",
        &[
            "Table,Player 1,Player 2,Assistant GM\n1,Ann,Ben,Cat",
            "Umpire,Player 1,Player 2,Winner\nCat,Ann,Ben,Ben",
            "Table,Player 1,Player 2,Director\n1,Ann,Ben,Director",
            "Player,Discord,Opponent,Bye\nAnn,ann,Ben,Dan",
            "Spieler 1,Spieler 2\nAnn,Ben",
            "Player 1,Player 1 ID,Player 2,Player 2 ID,Club\nAnn,7,Ben,9,Rome",
        ],
    );
    all_seat("ann:a ben:b", &["Name,Role,Name,Role,Name,Role\nAnn,A,Ben,B,Cat,GM"]);
    all_seat("ann ben cat, dan ann", &["Player 1,Player 2,Player 3\nAnn,Ben,Cat\nDan,Ann,bye"]);
    all_refused(&[
        (
            "Player 1,Player 2,Schiedsrichter\nAnn,Ben,Cat",
            "column C (`Schiedsrichter`) names players",
        ),
        ("Player,Round 1,Round 2\nAnn,Ben,Cat", "`Round 1`"),
        ("Romans,Judeans,,Romans,Judeans\nAnn,Ben,,Cat,Dan", "side by side"),
        ("Table,Player,Player,Table,Player,Player\n1,Ann,Ben,2,Cat,Dan", "side by side"),
    ]);
}

#[test]
fn no_game_is_dropped() {
    all_refused(&[
        ("Romans,Judeans\nAnne,Benn\nCat,Dan", "line 2: `Anne`"),
        ("Anne,Benn\nCat,Dan", "line 1: `Anne`"),
        ("Table 1,Anne,Benn\nTable 2,Cat,Dan", "line 1: `Anne`"),
        ("1,Anne,Judeans,Benn,Romans\n2,Cat,Judeans,Dan,Romans", "line 1: `Anne`"),
        ("Anne (Romans),Benn (Judeans)\nCat,Dan", "line 1: `Anne (Romans)`"),
        ("Tisch,Weiss,Schwarz\n1,Anne,Benn\n2,Cat,Dan", "line 2: `Anne`"),
        ("Table,Romans,Judeans\n1,Anne,\n2,Cat,Dan", "line 2: `Anne`"),
        ("Table,Romans,Judeans\n1,Director,Benn\n2,Cat,Dan", "line 2: `Benn`"),
        ("Anne,Benn,No\nCat,Dan,Yes", "line 1: `Anne`"),
        ("Table,Player,Side\n1,Ann,Romans\n1,Ben,Judeans", "only one column has players"),
        ("Ann v Ben\nCat,Dan", "line 1: `Ann v Ben` names players"),
        ("Table,Romans,Judeans\n1,Ann,Ben\n2;Cat;Dan\n3,Ann,Ben", "line 3: `2;Cat;Dan`"),
        ("Romans,Judeans,Notes\nAnn,Ben,\"late\nCat,Dan,", "line 2: a cell runs on"),
        ("Romans,Judeans\nAnn,bye", "no row is a game"),
    ]);
    all_seat(
        "ann ben, cat dan",
        &["Winter Open\nRound:,1\nPlayer 1,Player 2\nAnn,Ben\nPlayer 1,Player 2\nCat,Dan"],
    );
}

#[test]
fn every_column_and_every_other_row_is_accounted_for() {
    let list = "Winter Open\nTable,Romans,Player 2,Side 2,GM,Battle,Rating\n\
        1,Ann,Ben,Judeans,Dan,The Rebellion,1500\n2,Cat,bye\n3,Dan,Ann";
    let round = read(list).unwrap();
    assert_eq!(
        round.account,
        [
            "column A (`Table`): the game's name",
            "column B (`Romans`): a player, on the side romans",
            "column C (`Player 2`): a player",
            "column D (`Side 2`): the side of the player in column C",
            "column E (`GM`): an official, who gets no seat, since you referee",
            "column F (`Battle`): the scenario",
            "column G (`Rating`): not used",
            "line 1 (`Winter Open`): no game",
            "line 4 (`2, Cat, bye`): no game",
        ]
    );
    assert_eq!(round.doubled(), ["ann is in 2 games of this round, on lines 3, 5."]);
}

#[test]
fn a_scenario_is_known_by_its_name_or_title() {
    for (cell, name) in [
        ("First Assault", Some("first-assault")),
        ("The First Assault Period", Some("first-assault")),
        ("the rebellion", Some("rebellion")),
        ("Delayed Rebellion", Some("delayed-rebellion")),
        ("BLOOD ON THE SNOW", Some("blood-on-the-snow")),
        ("The open table", Some("open")),
        ("rebellion.toml", None),
    ] {
        assert_eq!(super::shipped_scenario(cell), name);
    }
}

#[test]
fn a_list_past_the_limits_is_refused() {
    all_refused(&[
        (&"Ann,Ben\n".repeat(2001), "limit of 2,000"),
        (&format!("Ann,Ben{}x", ",".repeat(300)), "limit of 256"),
    ]);
}
