// Imports Zod and the operation table as types only, so that the CLI's quick bundle and the browser load neither.
import type { z } from "zod";
import type { OperationKey, Operations } from "./operations/all";
import { buildQueryString } from "./query-string";

type PathParameterName<Key> = Key extends `${string}{${infer Name}}${infer Rest}`
  ? Name | PathParameterName<Rest>
  : never;

/** The schema's input gives the names and their optionality. Its output gives the value types, before serialization. */
type QueryValues<Schema> = { [Name in keyof z.input<Schema>]: z.output<Schema>[Name & keyof z.output<Schema>] };

type QueryOptions<Query> = {
  /** Form-encoded, without falsy values, and placed before `query`. */
  formQuery?: { [Name in keyof Query]?: Query[Name] | null };
} & (Partial<Query> extends Query ? { query?: Query } : { query: Query } | { query?: never; formQuery: Query });

/** The unencoded path parameters of an operation, and its `query`, which is percent-encoded without undefined values. */
export type ApiPathOptions<Key extends OperationKey> = Record<PathParameterName<Key>, string | number> &
  (Operations[Key] extends { query: infer Schema }
    ? QueryOptions<QueryValues<Schema>>
    : { query?: never; formQuery?: never });

/** An argument list in which `options` is optional if all of its properties are. */
export type OptionsArgument<Options> = Partial<Options> extends Options ? [options?: Options] : [options: Options];

interface UntypedPathOptions {
  [parameterName: string]: unknown;
  query?: object;
  formQuery?: object;
}

/** Returns the path of the operation `key`, from "/api/v1" to the end of the query string. */
export function buildApiPath<Key extends OperationKey>(key: Key, ...args: OptionsArgument<ApiPathOptions<Key>>): string;
export function buildApiPath(key: OperationKey, { query, formQuery, ...parameters }: UntypedPathOptions = {}): string {
  const path = key
    .replace(/^\w+ /, "/api/v1")
    .replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(`${parameters[name]}`));
  const queryParts = Object.entries(query ?? {}).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${encodeURIComponent(value)}`,
  );
  if (formQuery) queryParts.unshift(buildQueryString(formQuery));
  return queryParts.length > 0 ? `${path}?${queryParts.join("&")}` : path;
}

/** Returns the path of a project's git remote, to which git appends the paths of the smart HTTP operations. */
export function buildGitRemotePath(project: string): string {
  return buildApiPath("GET /projects/{project}/git/info/refs", { project }).replace(/\/info\/refs$/, "");
}
