"""The wall times of a race as an SVG bar chart."""

from html import escape

from race import Results, Score
from report import figure, hardware

COLUMNS = 3
PANEL_WIDTH = 300
LABEL_WIDTH = 56
BAR_WIDTH = 170
ROW = 18
MARGIN = 16
HEADER = 64
OURS, THEIRS = "#0b6bcb", "#aab2bb"


def render(results: Results) -> str:
    """Jobs differ a hundredfold in length, so each has a panel with its own scale, starting at zero."""
    names = [linker.name for linker in results.linkers]
    panel_height = (len(names) + 2) * ROW
    width = COLUMNS * PANEL_WIDTH + 2 * MARGIN
    height = HEADER + -(-len(results.scores) // COLUMNS) * panel_height
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img"',
        f'     viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="#1f2328">',
        f"<title>Link times of {escape(', '.join(names))}</title>",
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        f'<text x="{MARGIN}" y="26" font-size="16">Median link time (shorter is better)</text>',
        f'<text x="{MARGIN}" y="44">{escape(hardware())}</text>',
    ]
    for index, (job, scores) in enumerate(results.scores.items()):
        row, column = divmod(index, COLUMNS)
        lines.append(
            f'<g transform="translate({MARGIN + column * PANEL_WIDTH} {HEADER + row * panel_height})">'
        )
        lines += [*panel(job, names, scores), "</g>"]
    return "\n".join([*lines, "</svg>\n"])


def panel(job: str, names: list[str], scores: dict[str, Score]) -> list[str]:
    slowest = max((score.wall_ms for score in scores.values()), default=1)
    lines = [f'<text y="11" font-weight="bold">{escape(job)}</text>']
    for row, name in enumerate(names, start=1):
        score = scores.get(name)
        length = BAR_WIDTH * score.wall_ms / slowest if score else 0
        label = f"{figure(score.wall_ms)} ms" if score else "failed"
        colour = OURS if name == names[0] else THEIRS
        top = row * ROW
        lines += [
            f'<text y="{top + 11}">{escape(name)}</text>',
            f'<rect x="{LABEL_WIDTH}" y="{top}" width="{length:.1f}" height="{ROW - 4}" fill="{colour}"/>',
            f'<text x="{LABEL_WIDTH + length + 4:.1f}" y="{top + 11}">{label}</text>',
        ]
    return lines
