// The web server sets these headers, overwriting any value that the client sent.

/** The client's IP address. */
export const CLIENT_ADDRESS_HEADER = "x-patchbench-client";
/** The request's path and query string, which Next.js does not expose to the functions that a page calls. */
export const REQUEST_PATH_HEADER = "x-patchbench-path";
