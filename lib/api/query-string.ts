/** Form-encodes `values`, so that a space becomes "+". Omits parameters whose value is falsy. */
export function buildQueryString(values: object): string {
  return String(
    new URLSearchParams(Object.entries(values).flatMap(([name, value]) => (value ? [[name, String(value)]] : []))),
  );
}
