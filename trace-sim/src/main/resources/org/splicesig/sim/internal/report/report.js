// Draws each element that has a data-plot attribute, which holds a Plot as JSON.
/* global echarts */
"use strict";

// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
const PALETTE = ["#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00"];
const NEUTRAL = "#57606a";
const CROSS = "path://M2 0L5 3L8 0L10 2L7 5L10 8L8 10L5 7L2 10L0 8L3 5L0 2Z";
const FEW_POINTS = 20;

const colour = (place) => PALETTE[place] ?? NEUTRAL;
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

// Every axis is linear in these positions, so that marks and ranges need no special cases.
const SCALES = {
  LINEAR: { to: (value) => value, from: (at) => at },
  LOG: { to: Math.log10, from: (at) => 10 ** at },
  TAIL: { to: (p) => -Math.log10(1 - p / 100), from: (at) => 100 * (1 - 10 ** -at) },
};

function axis({ label, scale }, positions, nameGap) {
  const range =
    scale === "LINEAR" || positions.length === 0
      ? {}
      : {
          min: Math.floor(Math.min(...positions)),
          max: Math.floor(Math.max(...positions) - (scale === "TAIL" ? 1e-6 : 0)) + 1,
          minInterval: 1,
        };
  return {
    type: "value",
    name: label,
    nameLocation: "middle",
    nameGap,
    axisLine: { onZero: false },
    axisLabel: { formatter: (at) => short.format(SCALES[scale].from(at)) },
    splitLine: { lineStyle: { color: "#eaeef2" } },
    ...range,
  };
}

function series({ name, colour: place, style, data }) {
  const common = { name, data, color: colour(place) };
  if (style === "DOTS" || style === "CROSSES") {
    const dots = style === "DOTS";
    return { ...common, type: "scatter", symbol: dots ? "circle" : CROSS, symbolSize: dots ? 5 : 8 };
  }
  return {
    ...common,
    type: "line",
    symbol: style === "DASHED" ? "emptyCircle" : "circle",
    showSymbol: data.length <= FEW_POINTS,
    lineStyle: { type: style === "DASHED" ? "dashed" : "solid", width: 1.8 },
  };
}

function markLine({ label, colour: place, upright, position }) {
  return {
    [upright ? "xAxis" : "yAxis"]: position,
    lineStyle: { color: colour(place), type: "dashed" },
    label: {
      formatter: label,
      color: colour(place),
      position: upright ? "insideEndBottom" : "insideEndTop",
    },
  };
}

function draw(element) {
  const plot = JSON.parse(element.dataset.plot);
  const [x, y] = [SCALES[plot.x.scale], SCALES[plot.y.scale]];
  // Nothing happened at a point that a logarithmic axis has no place for.
  const drawn = plot.series
    .map((each) => ({
      ...each,
      data: each.points.map((p) => [x.to(p.x), y.to(p.y)]).filter((p) => p.every(Number.isFinite)),
    }))
    .filter((each) => each.data.length > 0);
  const marks = plot.marks
    .map((mark) => ({ ...mark, position: (mark.upright ? x : y).to(mark.at) }))
    .filter((mark) => Number.isFinite(mark.position));
  const positions = (index) => [
    ...drawn.flatMap((each) => each.data.map((point) => point[index])),
    ...marks.filter((mark) => mark.upright === (index === 0)).map((mark) => mark.position),
  ];

  const chart = echarts.init(element, null, { renderer: "svg" });
  chart.setOption({
    animation: false,
    grid: { left: 58, right: 18, top: 48, bottom: 42 },
    legend: { top: 2, itemWidth: 16, itemHeight: 9, itemGap: 8 },
    tooltip: {
      renderMode: "richText",
      formatter: ({ seriesName, value }) =>
        `${seriesName}\n${plot.x.label}: ${short.format(x.from(value[0]))}\n` +
        `${plot.y.label}: ${short.format(y.from(value[1]))}`,
    },
    xAxis: axis(plot.x, positions(0), 26),
    yAxis: axis(plot.y, positions(1), 44),
    series: [
      ...drawn.map(series),
      {
        type: "line",
        data: [],
        markLine: { silent: true, symbol: "none", precision: 9, data: marks.map(markLine) },
      },
    ],
  });
  window.addEventListener("resize", () => chart.resize());
}

document.querySelectorAll("[data-plot]").forEach(draw);
