import { parse } from "csv-parse/sync";
import type { PostedTable } from "../../api/schemas/performance";
import { formatMib, LIMITS } from "../../config/limits";
import { convertUtf16ToUtf8 } from "../../mail/mime/unpack-attachment";
import { stripControlCharacters } from "../../util/sanitize";

type DecimalSeparator = "." | ",";

// The comma is tried after the delimiters used with decimal commas, because it would also split those numbers.
const DELIMITERS = [";", "\t", "|", ",", " "];
const MISSING_VALUE_PATTERN = /^(|-|n\/?a|nan|null|#[A-Z/0]+[!?]?)$/i;
const NUMBER_PATTERNS: Record<DecimalSeparator, RegExp> = {
  ".": /^[-+]?(\d+|[1-9]\d{0,2}(,\d{3})+|(?=\.))(\.\d+)?(e[-+]?\d+)?$/i,
  ",": /^[-+]?(\d+|[1-9]\d{0,2}(\.\d{3})+|(?=,))(,\d+)?(e[-+]?\d+)?$/i,
};
const SPACE_GROUPED_NUMBER_PATTERN = /^[-+]?\d{1,3}(\s\d{3})+([.,]\d+)?$/;
const DECIMAL_SEPARATORS: DecimalSeparator[] = [".", ","];

const isNumericText = (value: string): boolean =>
  value !== "" && DECIMAL_SEPARATORS.some((separator) => NUMBER_PATTERNS[separator].test(value));
const parseNumber = (value: string, separator: DecimalSeparator): number | null =>
  MISSING_VALUE_PATTERN.test(value)
    ? null
    : Number(separator === "." ? value.replaceAll(",", "") : value.replaceAll(".", "").replace(",", "."));

function tryParseRows(text: string, delimiter: string, hasTitle: boolean): string[][] | null {
  try {
    const options = { delimiter, trim: true, skip_empty_lines: true, comment: "#", comment_no_infix: true };
    const rows = parse(delimiter === " " ? text.replace(/^ +| +$|(?<= ) +/gm, "") : text, {
      ...options,
      relax_column_count: true,
      record_delimiter: ["\r\n", "\n", "\r"],
    });
    const headerIndex = hasTitle ? rows.findIndex((row) => row.filter(Boolean).length > 1) : 0;
    const table = rows.slice(headerIndex).filter((row) => row.some(Boolean));
    return headerIndex >= 0 &&
      table.length > 1 &&
      (table[0]?.filter(Boolean).length ?? 0) > 1 &&
      table.every((row) => row.length === table[0]?.length)
      ? table
      : null;
  } catch {
    return null;
  }
}

/** Returns the decimal separators with which all `values` parse as numbers. */
function findPossibleDecimalSeparators(values: readonly string[]): DecimalSeparator[] {
  const presentValues = values.filter((value) => !MISSING_VALUE_PATTERN.test(value));
  return DECIMAL_SEPARATORS.filter(
    (separator) => presentValues.length > 0 && presentValues.every((value) => NUMBER_PATTERNS[separator].test(value)),
  );
}

/**
 * "1,278" is ambiguous (1278 or 1.278). It is parsed only if other numbers in the file determine the decimal separator.
 */
function parseColumns([names = [], ...rows]: string[][], delimiter: string): PostedTable["columns"] {
  const columns = names.map((name, index) => {
    const values = rows.map((row) =>
      stripControlCharacters(row[index] ?? "").replace(SPACE_GROUPED_NUMBER_PATTERN, (number) =>
        number.replace(/\s/g, ""),
      ),
    );
    return {
      name: stripControlCharacters(name) || `Column ${index + 1}`,
      values,
      separators: findPossibleDecimalSeparators(values),
    };
  });
  const confirmedSeparators = new Set(columns.flatMap(({ separators }) => (separators.length === 1 ? separators : [])));
  return columns.map(({ name, values, separators }) => {
    const containsSeparator = (separator: DecimalSeparator): boolean =>
      values.some((value) => value.includes(separator));
    // Programs that use "." as the thousands separator do not delimit fields with commas or spaces.
    const defaultsToPoint =
      !containsSeparator(",") &&
      (!containsSeparator(".") || (", ".includes(delimiter) && !confirmedSeparators.has(",")));
    // In a file with decimal commas, a column with periods may contain version numbers.
    const usesConfirmedSeparator =
      confirmedSeparators.size === 1 &&
      (confirmedSeparators.has(",") || ", ".includes(delimiter) || (delimiter !== ";" && !containsSeparator(",")));
    const [separator] =
      separators.length < 2
        ? separators
        : defaultsToPoint
          ? (["."] as const)
          : usesConfirmedSeparator
            ? confirmedSeparators
            : [];
    const numbers = separator ? values.map((value) => parseNumber(value, separator)) : null;
    return { name, values, numbers, isAmbiguous: !separator && separators.length > 0 };
  });
}

/** Parses a posted CSV file. If it cannot be parsed reliably, returns no columns and the reason in `problem`. */
export function parseCsvTable(name: string, bytes: Buffer): PostedTable {
  const createErrorTable = (errorMessage: string): PostedTable => ({ name, problem: errorMessage, columns: [] });
  if (bytes.length > LIMITS.csvBytes) return createErrorTable(`The file is over ${formatMib(LIMITS.csvBytes)}.`);
  // Excel may declare the delimiter in a leading "sep=" line.
  const text = new TextDecoder().decode(convertUtf16ToUtf8(bytes)).replace(/^sep=.\r?\n/, "");
  // A title may precede the header, but every delimiter is tried without a title first.
  for (const [hasTitle, delimiter] of [false, true].flatMap((hasTitle) =>
    DELIMITERS.map((delimiter) => [hasTitle, delimiter] as const),
  )) {
    const rows = tryParseRows(text, delimiter, hasTitle);
    if (!rows) continue;
    if (rows[0]?.some(isNumericText))
      return createErrorTable("The first line contains numbers. It must be a header with column names.");
    return { name, problem: null, columns: parseColumns(rows, delimiter) };
  }
  return createErrorTable(
    "The file needs a header and rows with the same number of fields, at least two. In a comma-separated file, numbers with decimal commas must be quoted.",
  );
}
