"""Markdown tables and the chart, from saved results."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import geometric_mean

from benchmarks.results import DPCPP, OUR_TWIN, TRITON, TWIN, Results, Row, ToolRow
from benchmarks.workloads import SETS


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def _variants(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in (*row.times, *row.faults)))


def _speed_up(row: Row, variant: str, baseline: str) -> float | None:
    return row.times[baseline] / row.times[variant] if {variant, baseline} <= row.times.keys() else None


def _mean_speed_up(rows: Sequence[Row], variant: str, baseline: str) -> float | None:
    """None if any kernel failed: a mean of the rest would flatter."""
    ratios = [ratio for row in rows if (ratio := _speed_up(row, variant, baseline))]
    return geometric_mean(ratios) if len(ratios) == len(rows) else None


def _table(rows: Sequence[Row]) -> str:
    variants = _variants(rows)
    ours = [name for name in variants if name not in (DPCPP, TWIN, OUR_TWIN)]
    pairs = [(name, baseline) for name in ours for baseline in (TWIN, DPCPP)] + [(OUR_TWIN, TWIN)]
    pairs = [pair for pair in pairs if set(pair) <= set(variants)]
    bounded = ours or [TWIN] if rows[0].limit else []

    def shown(value: float | None, form: Callable[[float], str] = "{:.2f}".format) -> str:
        return "failed" if value is None else form(value)

    def line(row: Row) -> list[str]:
        has = {*row.times, *row.faults}  # Triton has only some of the kernels
        times = [shown(row.times.get(name), "{:.4g}".format) * (name in has or name != TRITON) for name in variants]
        shares = [shown(row.times.get(name), lambda time: f"{(row.limit or 0) / time:.0%}") for name in bounded]
        ratios = [shown(_speed_up(row, *pair)) * (pair[0] in has or pair[0] != TRITON) for pair in pairs]
        return [row.kernel, *times, *ratios, *shares, *[row.bound_by or ""] * bool(bounded)]

    def mean_line(label: str, share: Sequence[Row]) -> list[str]:
        ratios = [shown(_mean_speed_up(share, *pair)) * (pair[0] != TRITON) for pair in pairs]
        return [f"**geometric mean, {label}**", *[""] * len(variants), *ratios, *[""] * len(limit_header)]

    limit_header = [f"{name}, of limit" for name in bounded] + ["limit"] * bool(bounded)
    header = ["kernel", *(f"{name}, ms" for name in variants), *(f"{a} vs {b}" for a, b in pairs), *limit_header]
    lines = [line(row) for row in rows]
    shares = {label: [row for row in rows if row.kernel in names] for label, names in SETS.items()}
    lines += [mean_line(label, own) for label, own in shares.items() if len(SETS[label]) == len(own) < len(rows)]
    return markdown_table(header, [*lines, mean_line(f"all {len(rows)}", rows)])


def _tool_line(row: ToolRow) -> list[str]:
    line = [row.case, f"{row.seconds:.2f}", f"{row.peak_mib:.0f}", row.baseline]
    if row.baseline_seconds is None:
        return [*line, "", ""]
    return [*line, f"{row.baseline_seconds:.2f}", f"{row.seconds / row.baseline_seconds:.2f}"]


def _by_size(results: Results) -> dict[str, list[Row]]:
    return {row.size: [other for other in results.rows if other.size == row.size] for row in results.rows}


def tables(results: Results) -> str:
    parts = [f"### {results.title}, {size} inputs\n\n{_table(rows)}" for size, rows in _by_size(results).items()]
    if results.tool_rows:
        header = ["input", "time, s", "peak, MiB", "compared with", "its time, s", "ratio"]
        parts += [f"### {results.title}", markdown_table(header, map(_tool_line, results.tool_rows))]
    return "\n\n".join([*parts, *results.notes])


def draw_chart(all_results: Sequence[Results], path: Path) -> None:
    """A panel for each result, at its last size: every variant's speed against the twin's."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    colours = {DPCPP: "#999999", "any": "#56b4e9", "cpu": "#0072b2", "gpu": "#009e73"}
    figure = Figure(figsize=(14, 3.4 * len(all_results)), layout="constrained")
    for axes, results in zip(figure.subplots(len(all_results), squeeze=False).flat, all_results, strict=True):
        size, rows = _by_size(results).popitem()
        variants = [name for name in _variants(rows) if name not in (TWIN, OUR_TWIN, TRITON)]
        width = 0.85 / len(variants)
        for number, name in enumerate(variants):
            ratios = [_speed_up(row, name, TWIN) for row in rows] + [_mean_speed_up(rows, name, TWIN)]
            places = [place + (number - (len(variants) - 1) / 2) * width for place in range(len(ratios))]
            label = "DPC++'s lowering" if name == DPCPP else name
            heights = [(ratio or 1) - 1 for ratio in ratios]
            bars = axes.bar(places, heights, width, bottom=1, label=label, color=colours.get(name))
            labels = [f"{ratio:.2g}" if ratio else "failed" for ratio in ratios]
            axes.bar_label(bars, labels, fontsize=6, padding=1, rotation=90)
        axes.axhline(1, color="black", linewidth=0.8)
        axes.set_yscale("log", base=2)
        axes.yaxis.set_major_formatter("{x:.3g}x")
        axes.use_sticky_edges = False
        axes.margins(x=0.01, y=0.12)
        axes.set_xticks(range(len(rows) + 1), [*(row.kernel for row in rows), "geomean"], fontsize=8, rotation=25)
        axes.set_ylabel("speed against the twin")
        axes.set_title(f"{results.title}, {size} inputs", loc="left", fontsize=10)
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=len(variants), frameon=False, fontsize=8)
    with rc_context({"svg.hashsalt": "sycl-lower", "svg.fonttype": "none"}):  # the same figures give the same file
        figure.savefig(path, metadata={"Date": None})
