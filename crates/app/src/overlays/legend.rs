//! What an overlay's marks mean.

use egui::{Color32, Mesh, Painter, Rect, RichText, Sense, Stroke, Ui, vec2};

use super::scale::ARROW;
use crate::theme;
use crate::viewport::canvas::arrow;

pub struct Legend {
    pub title: &'static str,
    pub rows: Vec<Row>,
}

pub enum Row {
    /// An arrow, and the value that its length stands for.
    Arrow {
        heads: u8,
        stroke: Stroke,
        text: String,
    },
    /// Colours from left to right, and what they run between.
    Ramp([Color32; 3], &'static str),
    /// A mark that paints itself into a rectangle.
    Mark(fn(&Painter, Rect), String),
    /// A colour, and what has it.
    Swatch(Color32, String),
    Note(String),
}

impl Legend {
    pub fn show(&self, ui: &mut Ui) {
        ui.spacing_mut().interact_size.y = 14.0;
        ui.label(self.title);
        for row in &self.rows {
            ui.horizontal(|ui| row.show(ui));
        }
    }
}

impl Row {
    pub fn before_the_first_step() -> Self {
        Self::Note("Play or step to see forces".to_owned())
    }

    fn show(&self, ui: &mut Ui) {
        let mut sample = || {
            let (rect, _) = ui.allocate_exact_size(vec2(ARROW, 14.0), Sense::hover());
            (ui.painter().clone(), rect)
        };
        let text = match self {
            Self::Arrow {
                heads,
                stroke,
                text,
            } => {
                let (painter, rect) = sample();
                arrow(
                    &painter,
                    [rect.left_center(), rect.right_center()],
                    *heads,
                    *stroke,
                );
                text.as_str()
            }
            Self::Ramp(colors, text) => {
                let (painter, rect) = sample();
                painter.add(ramp(rect.shrink2(vec2(0.0, 4.0)), *colors));
                text
            }
            Self::Mark(paint, text) => {
                let (painter, rect) = sample();
                paint(&painter, rect);
                text
            }
            Self::Swatch(colour, text) => {
                ui.label(RichText::new("●").color(*colour));
                text
            }
            Self::Note(text) => text,
        };
        ui.label(RichText::new(text).small().color(theme::WEAK));
    }
}

fn ramp(rect: Rect, colors: [Color32; 3]) -> Mesh {
    let mut mesh = Mesh::default();
    for (x, color) in [rect.left(), rect.center().x, rect.right()]
        .into_iter()
        .zip(colors)
    {
        mesh.colored_vertex([x, rect.top()].into(), color);
        mesh.colored_vertex([x, rect.bottom()].into(), color);
    }
    (0..4).for_each(|i| mesh.add_triangle(i, i + 1, i + 2));
    mesh
}
