"""The figures as Markdown: a row for each step, and a column for each corpus."""

from benchmarks.speed.plan import STEPS

_TITLES = {"1mb": "1 MB", "10mb": "10 MB", "100mb": "100 MB", "files": "50,000 files", "1gb": "1 GB"}


def tables(rows):
    sizes, interfaces = (list(dict.fromkeys(row[field] for row in rows)) for field in ("size", "through"))
    found = {(row["step"], row["size"], row["through"]): row for row in rows}
    steps = [step for step in STEPS if any(row["step"] == step for row in rows)]

    def table(title, steps, cell):
        lines = [[title, *(_TITLES[size] for size in sizes)], ["---"] * (len(sizes) + 1)]
        lines += [[step, *(cell(step, size) for size in sizes)] for step in steps]
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)

    def times(step, size):
        cells = [found.get((step, size, interface)) for interface in interfaces]
        return " / ".join(_seconds(row["seconds"]) if row else "–" for row in cells) if any(cells) else ""

    def memory(step, size):
        if step in sessions:
            peaks = [row["peak_mb"] for row in rows if (row["size"], row["through"]) == (size, sessions[step])]
        else:
            peaks = [row["peak_mb"]] if (row := found.get((step, size, "command"))) else []
        return f"{max(peaks):,}" if peaks else ""

    sessions = {f"All steps through {name}": name for name in interfaces if name != "command"}
    own = [step for step in steps if any(memory(step, size) for size in sizes)]
    # Most commands need no more than starting does. The JSON has them all.
    large = [s for s in own if any(found.get((s, size, "command"), {}).get("peak_mb", 0) >= 150 for size in sizes)]
    return "\n".join(
        [
            table(f"Seconds: {' / '.join(interfaces)}", steps, times),
            table("Peak MB, where 150 or more", [*large, *sessions], memory),
        ]
    )


def _seconds(seconds):
    return f"{seconds:.0f}" if seconds >= 10 else f"{seconds:.1f}" if seconds >= 1 else f"{max(seconds, 0.01):.2f}"
