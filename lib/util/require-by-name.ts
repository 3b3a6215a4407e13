import { AppError } from "./app-error";

export function throwBadInput(message: string): never {
  throw new AppError("bad-input", message);
}

/** Returns the item named `name`, or throws a `bad-input` error that lists the available names. */
export function requireItemByName<Item>(
  itemKind: string,
  name: string,
  items: readonly Item[],
  getName: (item: Item) => string,
): Item {
  const hint = items.length > 0 ? `Available: ${items.map(getName).join(", ")}.` : "None is available.";
  return items.find((item) => getName(item) === name) ?? throwBadInput(`Unknown ${itemKind} "${name}". ${hint}`);
}
