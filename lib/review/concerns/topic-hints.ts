import { isChangedLine } from "../../diff/lines";
import type { FileDiffView, TopicHint } from "../../diff/schemas";
import type { Topics } from "../../projects/topics";

const MAX_HINTS_PER_TOPIC = 50;
const COMMENT_LINE_PATTERN = /^\s*(\/[*/]|\*(\s|\/|$))/;

/** Suggests topics for the function calls on changed lines that match the project's `topics` patterns. */
export function findTopicHints(files: readonly FileDiffView[], topics: Topics): TopicHint[] {
  const rules = Object.entries(topics)
    .filter(([, calls]) => calls.length > 0)
    .map(([topic, calls]) => ({
      topic: topic.toLowerCase(),
      pattern: new RegExp(`^(?:${calls.join("|").replaceAll("*", ".*")})$`),
      remainingHints: MAX_HINTS_PER_TOPIC,
    }));
  const hints: TopicHint[] = [];
  for (const { path, lines } of files) {
    let lineNumber = 1;
    for (const diffLine of lines ?? []) {
      lineNumber = diffLine.newNumber ?? lineNumber;
      const calls =
        isChangedLine(diffLine) && !COMMENT_LINE_PATTERN.test(diffLine.text)
          ? diffLine.text.match(/\b\w{1,100}(?= ?\()/g)
          : null;
      for (const call of calls ?? []) {
        const rule = rules.find(({ pattern }) => pattern.test(call));
        if (rule && rule.remainingHints-- > 0) hints.push({ topic: rule.topic, call, path, line: lineNumber });
      }
    }
  }
  return hints;
}
