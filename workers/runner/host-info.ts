import { availableParallelism, cpus, hostname } from "node:os";

const CPU_MODEL = cpus()[0]?.model ?? "unknown";

export function getHostInfo(): { host: string; cpu: string; cores: number } {
  return { host: hostname(), cpu: CPU_MODEL, cores: availableParallelism() };
}
