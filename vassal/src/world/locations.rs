//! A command that a menu has once for each place that meets a condition.

use super::World;
use super::properties::{Subject, View};
use crate::expression::Flow;
use crate::module::effects::Locations;

/// What the command is told of the place that it was chosen for.
pub type Located = Vec<(&'static str, String)>;

impl World<'_> {
    /// Each with its name in the menu.
    pub(super) fn locations(
        &self,
        piece: Subject,
        command: &Locations,
    ) -> Flow<Vec<(String, Located)>> {
        let (view, mut found) = (self.view_of(Some(piece)), Vec::new());
        let windows = self.module.windows.iter().enumerate();
        for (number, window) in
            windows.filter(|it| command.is_for_all_maps || view.site().window == Some(it.0))
        {
            let Some(map) = self.ground.map(number) else { continue };
            for area in &map.areas {
                let zone = map
                    .middle_of(&area.name)
                    .filter(|_| command.is_for_zones && !area.name.is_empty());
                let points = area
                    .points
                    .iter()
                    .filter(|_| !command.is_for_zones)
                    .map(|it| (&it.name, it.at));
                for (name, at) in zone.map(|it| (&area.name, it)).into_iter().chain(points) {
                    let given = vec![
                        ("LocationOfCommand", name.clone()),
                        ("ZoneOfCommand", area.name.clone()),
                        (
                            "BoardOfCommand",
                            map.board_at(at).map(|it| it.name.clone()).unwrap_or_default(),
                        ),
                        ("MapOfCommand", window.title.clone()),
                        ("XOfCommand", at[0].to_string()),
                        ("YOfCommand", at[1].to_string()),
                    ];
                    let view = View { given: &given, ..view };
                    if self.meter.spend(10).and_then(|()| command.condition.holds(&view))? {
                        found.push((command.order.text(&view)?, command.name.text(&view)?, given));
                    }
                }
            }
        }
        found.sort_by_cached_key(|it| (it.0.parse::<i64>().ok(), it.0.clone()));
        Ok(found.into_iter().map(|it| (it.1, it.2)).collect())
    }
}
