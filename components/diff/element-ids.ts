export function getFileElementId(path: string): string {
  return `file-${path.replace(/[^\w./-]/g, (char) => `~${char.charCodeAt(0)}`)}`;
}

export function getLineElementId(path: string, line: number): string {
  return `${getFileElementId(path)}:${line}`;
}
