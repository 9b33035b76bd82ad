"""The kinds of panel, and the frame, that both dashboards are made of."""

import re
from collections.abc import Mapping, Sequence
from itertools import count
from string import ascii_uppercase
from typing import NamedTuple, TypeVar

from grafana_foundation_sdk.builders import (
    bargauge,
    common,
    dashboard,
    heatmap,
    prometheus,
    stat,
    table,
    timeseries,
)
from grafana_foundation_sdk.cog.builder import Builder
from grafana_foundation_sdk.models import common as style
from grafana_foundation_sdk.models import dashboard as model
from grafana_foundation_sdk.models.heatmap import HeatmapColorMode
from grafana_foundation_sdk.models.prometheus import PromQueryFormat

Rows = Mapping[str, Sequence[Builder[model.Panel]]]
"""Panels, by the title of their row. They fill lines 24 columns wide."""

SHARE = "percentunit"
TIMES = "suffix:×"
CYCLES = "locale"  # In full, with separators, since counts are exact.

_SOURCE = model.DataSourceRef(type_val="prometheus", uid="${datasource}")
_TAG = "ringmill"

_Panel = TypeVar("_Panel", bargauge.Panel, heatmap.Panel, stat.Panel, table.Panel, timeseries.Panel)


class Column(NamedTuple):
    title: str
    unit: str
    query: str


def lines(
    title: str,
    description: str,
    unit: str,
    queries: Mapping[str, str],
    *,
    width: int = 8,
    stacked: bool = False,
    logarithmic: bool = False,
) -> timeseries.Panel:
    """`queries` are keyed by their legend."""
    targets = [_query(query).range().legend_format(legend) for legend, query in queries.items()]
    panel = (
        _described(timeseries.Panel(), title, description, unit, targets)
        .span(width)
        .height(8)
        .color_scheme(dashboard.FieldColor().mode(model.FieldColorModeId.PALETTE_CLASSIC))
        .line_width(1)
        .fill_opacity(40 if stacked else 0)
        .show_points(style.VisibilityMode.AUTO)
        .point_size(3)
        .legend(
            common.VizLegendOptions()
            .show_legend(True)
            .display_mode(style.LegendDisplayMode.LIST)
            .placement(style.LegendPlacement.BOTTOM)
        )
        .tooltip(
            common.VizTooltipOptions()
            .mode(style.TooltipDisplayMode.MULTI)
            .sort(style.SortOrder.DESCENDING)
        )
    )
    if stacked:
        panel.stacking(common.StackingConfig().mode(style.StackingMode.NORMAL).group("A"))
    if logarithmic:
        scale = common.ScaleDistributionConfig().type(style.ScaleDistribution.LOG).log(10)
        return panel.scale_distribution(scale)
    return panel.min(0)


def figure(
    title: str, description: str, unit: str, query: str, *, each: str = "", width: int = 4
) -> stat.Panel:
    """The present value, or one for `each` value of a label."""
    target = _query(query).instant().legend_format(f"{{{{{each}}}}}" if each else title)
    return (
        _described(stat.Panel(), title, description, unit, [target])
        .span(width)
        .height(4)
        .reduce_options(_last_value())
        .graph_mode(style.BigValueGraphMode.NONE)
        .text_mode(style.BigValueTextMode.VALUE_AND_NAME if each else style.BigValueTextMode.VALUE)
        .thresholds(colours("text"))
    )


def bars(title: str, description: str, unit: str, legend: str, query: str) -> bargauge.Panel:
    target = _query(f"sort_desc({query})").instant().legend_format(legend)
    return (
        _described(bargauge.Panel(), title, description, unit, [target])
        .span(12)
        .height(12)
        .min(0)
        .reduce_options(_last_value())
        .orientation(style.VizOrientation.HORIZONTAL)
        .display_mode(style.BarGaugeDisplayMode.BASIC)
        # Without a display name, Grafana leaves a lone bar unnamed.
        .display_name(re.sub(r"\{\{(\w+)\}\}", r"${__field.labels.\1}", legend))
        .name_placement(style.BarGaugeNamePlacement.LEFT)
        .thresholds(colours("blue"))
    )


def distribution(title: str, description: str, buckets: str) -> heatmap.Panel:
    """Of a histogram of seconds."""
    target = _query(buckets).range().format(PromQueryFormat.HEATMAP).legend_format("{{le}}")
    return (
        _described(heatmap.Panel(), title, description, "reqps", [target])
        .span(12)
        .height(8)
        .calculate(False)
        .y_axis(heatmap.YAxisConfig().unit("s").axis_placement(style.AxisPlacement.LEFT))
        .cell_values(heatmap.CellValues().unit("reqps"))
        .color(
            heatmap.HeatmapColorOptions().mode(HeatmapColorMode.SCHEME).scheme("Blues").steps(64)
        )
        .mode(style.TooltipDisplayMode.SINGLE)
    )


def grid(title: str, description: str, labels: Sequence[str], *columns: Column) -> table.Panel:
    """A row for each combination of the `labels`, which every column's query must have."""
    targets = [_query(column.query).instant().format(PromQueryFormat.TABLE) for column in columns]
    # Grafana names a column of values after its query.
    fields = [f"Value #{letter}" for letter in ascii_uppercase[: len(columns)]]
    layout = {
        "excludeByName": {"Time": True},
        "indexByName": {name: index for index, name in enumerate([*labels, *fields])},
        "renameByName": {label: label.capitalize() for label in labels},
    }
    panel = (
        _described(table.Panel(), title, description, "none", targets)
        .span(24)
        .height(12)
        .no_value("–")
        .filterable(True)
        .with_transformation(model.DataTransformerConfig("merge", options={}))
        .with_transformation(model.DataTransformerConfig("organize", options=layout))
    )
    for field, column in zip(fields, columns, strict=True):
        name = model.DynamicConfigValue("displayName", column.title)
        panel.override_by_name(field, [name, model.DynamicConfigValue("unit", column.unit)])
    return panel


def colours(lowest: str, **starts: float) -> dashboard.ThresholdsConfig:
    """Each further colour is given with the value at which it starts."""
    steps = [model.Threshold(start, colour) for colour, start in starts.items()]
    return (
        dashboard.ThresholdsConfig()
        .mode(model.ThresholdsMode.ABSOLUTE)
        .steps([model.Threshold(None, lowest), *steps])
    )


def choice(label: str, title: str, metric: str) -> dashboard.QueryVariable:
    """A variable that offers every value that the metric has for the label."""
    return (
        dashboard.QueryVariable(label)
        .label(title)
        .datasource(_SOURCE)
        .query(f"label_values(ringmill_{metric}, {label})")
        .refresh(model.VariableRefresh.ON_TIME_RANGE_CHANGED)
        .sort(model.VariableSort.ALPHABETICAL_ASC)
        .multi(True)
        .include_all(True)
        .all_value(".*")
        .current(model.VariableOption(selected=True, text=["All"], value=["$__all"]))
    )


def assemble(name: str, description: str, work_metric: str, rows: Rows) -> model.Dashboard:
    """The engines and operations on offer are those that `work_metric` has."""
    board = (
        dashboard.Dashboard(f"Ringmill: {name}")
        .uid(f"ringmill-{name.lower()}")
        .description(description)
        .tags([_TAG])
        .time("now-5m", "now")
        .refresh("5s")
        .tooltip(model.DashboardCursorSync.CROSSHAIR)
        .link(
            dashboard.DashboardLink("Ringmill")
            .type(model.DashboardLinkType.DASHBOARDS)
            .tags([_TAG])
            .keep_time(True)
        )
        .with_variable(
            dashboard.DatasourceVariable("datasource").label("Source").type("prometheus")
        )
        .with_variable(choice("instance", "Replica", "build_info"))
        .with_variable(choice("engine", "Engine", work_metric))
        .with_variable(choice("operation", "Operation", work_metric))
    )
    ids = count(1)
    for title, panels in rows.items():
        board.with_row(dashboard.Row(title).id(next(ids)))
        for panel in panels:
            panel.build().id_val = next(ids)
            board.with_panel(panel)
    return board.build()


def _described(
    panel: _Panel, title: str, description: str, unit: str, targets: Sequence[prometheus.Dataquery]
) -> _Panel:
    for letter, target in zip(ascii_uppercase, targets, strict=False):
        panel.with_target(target.ref_id(letter))
    panel.title(title).description(description).unit(unit).datasource(_SOURCE)
    return panel.no_value("No traffic")


def _query(expression: str) -> prometheus.Dataquery:
    return prometheus.Dataquery().datasource(_SOURCE).expr(expression)


def _last_value() -> common.ReduceDataOptions:
    return common.ReduceDataOptions().calcs(["lastNotNull"]).values(False)
