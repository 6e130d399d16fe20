# SPDX-License-Identifier: GPL-2.0-only
"""A sweep's schedulers and points, as a grid that the runner of comparisons takes."""

from ...errors import Error
from ..grid import Grid, Setting, list_points
from .overrides import combine, list_words
from .plan import SCHEDULER, Plan


def make_grid(plan: Plan) -> Grid:
    """Its values are labels, each of which stands for any number of overrides."""
    layout = plan.layout
    labels = {axis: list(points) for axis, points in layout.axes.items()}
    settings = []
    effective: set[str] = set()
    for point in list_points(labels, layout.seeds):
        parts, words = {}, []
        for axis, label in point.items():
            is_row = axis == SCHEDULER
            name = f"the scheduler '{label}'" if is_row else f"the point '{label}' of '{axis}'"
            parts[name] = layout.axes[axis][label]
            words.append(label if is_row else f"{axis.rpartition('.')[2]}={label}")
        overrides = combine(layout.fixed, parts)
        effective |= {key for key, it in layout.fixed.items() if overrides.get(key) is it}
        # Matching another row's bytes may call for no change.
        may_repeat = point[SCHEDULER] in plan.same_bytes
        values = tuple(point.values())
        settings.append(Setting(", ".join(words), values, tuple(list_words(overrides)), may_repeat))
    if len({setting.label for setting in settings}) < len(settings):
        raise Error(f"{plan.path}: two settings get the same name; take commas out of labels")
    warnings = [
        f"{override.node.place}: '{key}' has no effect, since a scheduler or point always wins"
        for key, override in layout.fixed.items()
        if key not in effective and override.node.place != "--full"
    ]
    fixed = list_words(layout.fixed)
    return Grid(plan.name, labels, layout.seeds, fixed, settings, warnings, plan.path)
