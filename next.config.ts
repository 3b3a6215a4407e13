import type { NextConfig } from "next";

const config: NextConfig = {
  output: "standalone",
  outputFileTracingRoot: import.meta.dirname,
  // No page has a picture to resize, and this is all that would tie the build to one kind of machine.
  outputFileTracingExcludes: { "*": ["node_modules/{sharp,@img}/**"] },
  poweredByHeader: false,
  // The development server would otherwise write AGENTS.md into the checkout.
  agentRules: false,
  images: { unoptimized: true },
  // `npm test` runs tsc over these files and the rest.
  typescript: { ignoreBuildErrors: true },
  // On loopback it only costs time. A proxy in front compresses.
  compress: false,
  // The title is sent with the page, and not after it.
  htmlLimitedBots: /./,
};

export default config;
