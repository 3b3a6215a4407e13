import { expect, test } from "vitest";
import { extractUnquotedParagraphs, parsePostedFigures } from "./figures";

const parseFigureLabels = (body) =>
  extractUnquotedParagraphs(body)
    .flatMap(parsePostedFigures)
    .map(({ label, value }) => `${label} ${value}`);

test.each([
  ["INSERT 0 1\nTime: 8248.777 ms (00:08.249)", ["Time 8248.777"]],
  ["Time:\u00A00,447 ms", ["Time 0.447"]],
  [
    "latency average = 0.052 ms\ntps = 19230.769231 (without initial connection time)",
    ["Latency 0.052", "Throughput 19230.769231"],
  ],
  [
    "Limit  (actual rows=20 loops=1)\n  Buffers: shared hit=10 read=3 dirtied=1, temp read=9\n  ->  Sort (actual rows=20 loops=1)\n        Buffers: shared hit=7\nPlanning Time: 0.120 ms\nExecution Time: 3.500 ms",
    ["Buffers 13", "Planning time 0.12", "Execution time 3.5"],
  ],
  ["Result  (actual rows=1 loops=1)\nPlanning:\n  Buffers: shared hit=8", []],
  ["> Time: 5.000 ms\n  > Time: 6.000 ms", []],
  ["Time: 1,325 ms", []],
  ["It took Time: 5 ms or so, at tps = 100 maybe", []],
  ["diff --git a/x b/x\n--- a/x\n+++ b/x\n Time: 5.000 ms", []],
])("%j contains the figures %j", (body, expectedFigures) => {
  expect(parseFigureLabels(body)).toEqual(expectedFigures);
});
