import { SEARCH_OPERATORS, SERIES_STATES, type SearchOperator } from "../../api/series-filters";
import { LIMITS } from "../../config/limits";
import { AppError } from "../../util/app-error";
import { collapseWhitespace } from "../../util/text";
import { tokenizeWords } from "./phrases";

export interface SearchTerm {
  /** `phrase` is several words in quotes. */
  kind: SearchOperator | "word" | "phrase";
  value: string;
  isNegated: boolean;
}

// Also accepts curly quotes, which mail clients and phones insert.
const TOKEN_PATTERN = new RegExp(
  `(-(?=[^\\s-]))?(?:(${Object.keys(SEARCH_OPERATORS).join("|")}):(?!:)\\s*)?(?:["“”„]([^"“”„]*)["“”„]?|(\\S+))`,
  "gi",
);
const OPERATOR_WITHOUT_VALUE_PATTERN = new RegExp(`^(${Object.keys(SEARCH_OPERATORS).join("|")}):$`, "i");

const isPhrase = (text: string): boolean => text.includes(" ") && tokenizeWords(text).length > 1;

/** A token that is not a known operator, such as "ERROR:" or a URL, is parsed as text. */
export function parseSearchQuery(search: string): SearchTerm[] {
  const terms = Array.from(
    search.matchAll(TOKEN_PATTERN),
    ([, negation, operator, quoted, unquoted = ""]): SearchTerm => {
      const value = collapseWhitespace(quoted ?? unquoted);
      const valuelessOperator = !operator && quoted === undefined && OPERATOR_WITHOUT_VALUE_PATTERN.exec(unquoted)?.[1];
      if (valuelessOperator || (operator && !value)) {
        const name = (valuelessOperator || operator || "").toLowerCase() as SearchOperator;
        throw new AppError("bad-input", `${name}: needs a value, as in ${SEARCH_OPERATORS[name][0]}.`);
      }
      const kind = (operator?.toLowerCase() as SearchOperator | undefined) ?? (isPhrase(value) ? "phrase" : "word");
      if (kind === "is" && !SERIES_STATES.some((state) => state === value.toLowerCase()))
        throw new AppError("bad-input", `Unknown state is:${value}. Use one of ${SERIES_STATES.join(", ")}.`);
      return { kind, value, isNegated: negation !== undefined };
    },
  ).filter(({ value }) => value);
  if (terms.length > LIMITS.searchTerms)
    throw new AppError(
      "too-large",
      `A search can have at most ${LIMITS.searchTerms} terms. Put a phrase in quotes to count it as one.`,
    );
  return terms;
}
