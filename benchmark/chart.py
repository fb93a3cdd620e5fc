# SPDX-License-Identifier: Apache-2.0
"""Draws the whole pipelines in the C++ benchmark's output, with the factory and without."""

import argparse
import re
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

OURS, ITK, LINES = "#1b6ca8", "#6b6b6b", "#d9d9d9"


def pipelines(report: str) -> list[tuple[str, float, float]]:
    """The name, our milliseconds and ITK's, with the greatest gain last."""
    times = {name: float(value) for name, value in re.findall(r"^\| (.+?) \| ([0-9.]+) \|", report, re.MULTILINE)}
    names = [name.removeprefix("ITK/") for name in times if name.startswith("ITK/")]
    rows = [(name, times[f"pipeline/{name}"], times[f"ITK/{name}"]) for name in names if f"pipeline/{name}" in times]
    return sorted(rows, key=lambda row: row[2] / row[1])


def draw(rows: list[tuple[str, float, float]]) -> Figure:
    names, ours, theirs = zip(*rows, strict=True)
    places = range(len(rows))
    figure = Figure(figsize=(10, 1.2 + 0.3 * len(rows)), layout="constrained")
    axes = figure.subplots()
    axes.hlines(places, ours, theirs, LINES, linewidth=2, zorder=1)
    axes.scatter(ours, places, color=OURS, label="With the factory")
    axes.scatter(theirs, places, color=ITK, marker="s", label="ITK")
    for place, (_, fast, slow) in enumerate(rows):
        axes.annotate(f"{slow / fast:.0f} x", (slow, place), (8, 0), textcoords="offset points", va="center")
    axes.set(xscale="log", xlabel="Milliseconds", xlim=(min(ours) / 2, 3 * max(theirs)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_yticks(places, names)
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "left", "right"]].set_visible(False)
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path, help="what the benchmark printed")
    parser.add_argument("chart", type=Path, help="the picture to write, such as docs/pipelines.svg")
    arguments = parser.parse_args()
    if not (rows := pipelines(arguments.report.read_text())):
        parser.error(f"{arguments.report} has no pipeline with a time for ITK. Was the factory built?")
    with matplotlib.rc_context({"svg.hashsalt": "chart", "svg.fonttype": "none"}):
        draw(rows).savefig(arguments.chart, metadata={"Date": None})


if __name__ == "__main__":
    main()
