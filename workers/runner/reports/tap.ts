import type { TestCase } from "@/lib/runner-protocol/reports";
import { parsePlanLine, parseTestLine, type TestLine } from "./tap-line";
import type { TestReport } from "./test-report";

// These keep the recursion depth and the length of names bounded, whatever the input.
const MAX_INDENT = 200;
const MAX_PREFIX_LENGTH = 400;

const KERNEL_TIMESTAMP_PATTERN = /^\[ *\d+\.\d+\] /;
// kselftest nests a program's TAP by prefixing each line with "# ".
const KSELFTEST_HEADER_PATTERN = /^# (?:selftests: |K?TAP version \d+$)/;
const PROVE_HEADER_PATTERN = /^(?:\[[\d:]{8}\] )?([^\s#]\S*) \.{2,} (?:skipped: (.*))?$/;
const PROVE_SUCCESS_PATTERN = /^ok(?: +\d+ ms \(.*)?$/;
const PROVE_FAILURE_PATTERN =
  /^(?:Dubious, test returned|No subtests run|Failed \d+\/\d+ subtests|All \d+ subtests passed)/;

interface TestNode extends TestCase {
  subtests?: IndentLevel;
}

/** The tests at one indentation. */
interface IndentLevel {
  indent: number;
  nodes: TestNode[];
  plannedCount: number | null;
  /** From the `# Subtest:` comment that announced the next test. */
  nextName?: string;
  /** A deeper level that no test line has closed. */
  unclosed?: IndentLevel;
}

function createLevel(indent: number): IndentLevel {
  return { indent, nodes: [], plannedCount: null };
}

/** Builds the tree of one TAP stream. Subtests are indented, and come before the line of their parent. */
class TapStreamParser {
  readonly root = createLevel(0);
  skipReason: string | undefined;
  bailOut: string | undefined;
  readonly #levels = [this.root];
  #lastTest: TestNode | undefined;
  #yamlIndent: number | null = null;
  #followsTestLine = false;
  #isInKselftest = false;
  /** KTAP prints diagnostics before a test's line, and TAP after it. Null for TAP. */
  #ktapDiagnostics: string | null = null;

  readLine(rawLine: string): void {
    this.#isInKselftest =
      KSELFTEST_HEADER_PATTERN.test(rawLine) || (this.#isInKselftest && !/^(not )?ok\b/.test(rawLine));
    const line = this.#isInKselftest ? rawLine.replace(/^# /, "  ") : rawLine;
    const text = line.trim();
    if (!text) return;
    const indent = Math.min(line.search(/\S/), MAX_INDENT);
    const isYaml = this.#trackYaml(text, indent);
    this.#followsTestLine = false;
    if (!isYaml && this.#readProtocolLine(text, indent)) return;
    if (this.#isInKselftest || /^KTAP version/.test(text)) this.#ktapDiagnostics ??= "";
    if (/^[#\s]/.test(line) && !/^K?TAP version/.test(text)) this.#addDiagnostic(line);
  }

  finish(): void {
    this.root.unclosed = this.#closeLevelsBelow(0);
  }

  /** Returns whether the line is in a YAML block, where an error message may quote TAP. */
  #trackYaml(text: string, indent: number): boolean {
    if (text === "---" && this.#followsTestLine && indent > 0) this.#yamlIndent = indent;
    const isYaml = this.#yamlIndent !== null && indent >= this.#yamlIndent;
    if (!isYaml || (text === "..." && indent === this.#yamlIndent)) this.#yamlIndent = null;
    return isYaml;
  }

  /** Returns false for a diagnostic or other output. */
  #readProtocolLine(text: string, indent: number): boolean {
    const test = parseTestLine(text.replace(/ \{$/, ""));
    const plan = parsePlanLine(text);
    // An indented "ok" without a number or a dash is more likely a program's own output.
    if (test && (indent === 0 || test.number || /^(not )?ok - /.test(text))) this.#addTest(test, indent);
    else if (plan) {
      const level = this.#openLevel(indent);
      level.plannedCount = (level.plannedCount ?? 0) + plan.testCount;
      if (indent === 0 && plan.testCount === 0) this.skipReason ||= plan.comment;
    } else if (text.startsWith("# Subtest: ")) this.#openLevel(indent).nextName = text.slice("# Subtest: ".length);
    else if (text.startsWith("Bail out!")) this.bailOut = text;
    else if (text === "}") {
      // Test2 prints a buffered subtest after its parent, in braces.
      const parent = this.#levels.findLast((level) => level.indent === indent)?.nodes.at(-1);
      if (!parent || parent.subtests) return false;
      parent.subtests = this.#closeLevelsBelow(indent);
    } else return false;
    return true;
  }

  #addTest({ description, number, ...result }: TestLine, indent: number): void {
    const subtests = this.#closeLevelsBelow(indent);
    const level = this.#openLevel(indent);
    const name = description || (subtests && level.nextName) || number || String(level.nodes.length + 1);
    this.#lastTest = { name, ...result, subtests };
    if (this.#ktapDiagnostics) {
      if (result.status === "failed") this.#lastTest.detail = this.#ktapDiagnostics;
      this.#ktapDiagnostics = "";
    }
    level.nodes.push(this.#lastTest);
    level.nextName = undefined;
    this.#followsTestLine = true;
  }

  #addDiagnostic(line: string): void {
    const text = `${line.replace(/^\s*# ?/, "")}\n`;
    if (this.#ktapDiagnostics !== null) this.#ktapDiagnostics += text;
    else if (this.#lastTest?.status === "failed") this.#lastTest.detail = `${this.#lastTest.detail ?? ""}${text}`;
  }

  #openLevel(indent: number): IndentLevel {
    const index = this.#levels.findLastIndex((level) => level.indent <= indent);
    const existing = this.#levels[index];
    if (existing?.indent === indent) return existing;
    const level = createLevel(indent);
    this.#levels.splice(index + 1, 0, level);
    return level;
  }

  #closeLevelsBelow(indent: number): IndentLevel | undefined {
    const closed = this.#levels.splice(this.#levels.findLastIndex((level) => level.indent <= indent) + 1);
    for (const [index, level] of closed.entries()) level.unclosed = closed[index + 1];
    return closed[0];
  }
}

function joinNames(prefix: string, name: string | undefined): string {
  return [prefix.slice(0, MAX_PREFIX_LENGTH), name].filter(Boolean).join("/");
}

/** Appends the tests of `level` to `report`. Failures below `skippedParent`, which has a directive, do not count. */
function collectTests(report: TestReport, level: IndentLevel, prefix: string, skippedParent?: TestCase): void {
  for (const { subtests, ...node } of level.nodes) {
    const test = { ...node, name: joinNames(prefix, node.name) };
    if (subtests) collectTests(report, subtests, test.name, test.status === "skipped" ? test : skippedParent);
    report.tests.push(skippedParent && test.status === "failed" ? { ...skippedParent, name: test.name } : test);
  }
  const { nodes, plannedCount, unclosed, nextName } = level;
  const unclosedName = joinNames(prefix, nextName);
  if (unclosed) collectTests(report, unclosed, unclosedName, skippedParent);
  if (skippedParent) return;
  if (unclosed && nextName) report.unfinished ??= `The subtest ${unclosedName} did not finish.`;
  if (plannedCount !== null && nodes.length < plannedCount)
    report.unfinished ??= `Only ${nodes.length} of ${plannedCount} planned tests ran${prefix && ` in ${prefix}`}.`;
}

/** The output of one test program. Only `prove --verbose` names its programs. */
interface ProgramOutput {
  name: string;
  lines: string[];
  /** The result that `prove` prints after the program's last line. */
  result?: Omit<TestCase, "name">;
}

/** Returns the result that `prove` reports for a program on this line. */
function parseProveResult(line: string): ProgramOutput["result"] {
  if (PROVE_FAILURE_PATTERN.test(line)) return { status: "failed", detail: line };
  return PROVE_SUCCESS_PATTERN.test(line) ? { status: "passed" } : undefined;
}

function splitByProgram(lines: string[]): ProgramOutput[] {
  const unnamed: ProgramOutput = { name: "", lines: [] };
  const programs: ProgramOutput[] = [];
  for (const line of lines) {
    const [, name, skipReason] = PROVE_HEADER_PATTERN.exec(line) ?? [];
    const current = programs.at(-1);
    if (name)
      programs.push({ name, lines: [], result: skipReason ? { status: "skipped", detail: skipReason } : undefined });
    else if (!current || current.result) unnamed.lines.push(line);
    else {
      current.result = parseProveResult(line);
      if (!current.result) current.lines.push(line);
    }
  }
  // Without `--verbose` no program has TAP of its own, and a recipe may have generated TAP from the output of `prove`.
  const isVerbose = programs.some((program) => program.result && program.lines.some(parseTestLine));
  return isVerbose ? [unnamed, ...programs] : [{ name: "", lines }];
}

/** Reads TAP or KTAP, of one program or of several in sequence. A subtest is named `parent/subtest`. */
export function parseTap(text: string): TestReport {
  const report: TestReport = { tests: [], unfinished: null };
  let skipReason: string | undefined;
  const allLines = text.split(/\r?\n/).map((line) => line.replace(KERNEL_TIMESTAMP_PATTERN, ""));
  for (const { name, lines, result } of splitByProgram(allLines)) {
    const stream = new TapStreamParser();
    for (const line of lines) if (!stream.bailOut) stream.readLine(line);
    stream.finish();
    collectTests(report, stream.root, name);
    if (stream.bailOut) return { ...report, unfinished: stream.bailOut };
    const isExplained = result?.status === "passed" || stream.root.nodes.some(({ status }) => status === "failed");
    if (result && !isExplained) report.tests.push({ name, ...result });
    skipReason ||= stream.skipReason;
  }
  return skipReason && report.tests.length === 0 ? { ...report, skipReason } : report;
}
