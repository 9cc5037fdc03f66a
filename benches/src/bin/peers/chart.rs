//! Draws how many times faster than the fastest peer each row is, as SVG.

/// Bars grow from the line where the two are level, to the left for a loss, on a scale of doublings.
pub fn svg(ratios: &[(&str, f64)]) -> String {
    let (x, bottom) = (|ratio: f64| 590.0 + 65.0 * ratio.log2(), 44 + 26 * ratios.len());
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='820' height='{}' font-family='sans-serif' \
         font-size='13'>\n<rect width='100%' height='100%' fill='#fff'/>\n\
         <text x='12' y='22' font-weight='bold'>Time of the fastest peer ÷ time of tree-core</text>\n",
        bottom + 26
    );
    for tick in [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0] {
        let (x, colour) = (x(tick), if tick == 1.0 { "#333" } else { "#ddd" });
        svg += &format!(
            "<path d='M{x} 36V{bottom}' stroke='{colour}'/>\
             <text x='{x}' y='{}' text-anchor='middle'>{tick}×</text>\n",
            bottom + 16
        );
    }
    for (&(title, ratio), y) in ratios.iter().zip((44..).step_by(26)) {
        let (left, right) = (x(ratio.min(1.0)), x(ratio.max(1.0)));
        let colour = if ratio < 1.0 { "#d1603d" } else { "#2f7fb5" };
        svg += &format!(
            "<text x='12' y='{line}'>{}</text>\
             <rect x='{left:.0}' y='{y}' width='{:.0}' height='18' fill='{colour}'/>\
             <text x='{:.0}' y='{line}'>{ratio:.2}</text>\n",
            title.replace('`', ""),
            right - left,
            right + 6.0,
            line = y + 14,
        );
    }
    svg + "</svg>\n"
}
