export interface ApiResult {
  responseBody: unknown;
  /** Null if the request succeeded. */
  errorMessage: string | null;
  isConflict: boolean;
}

/** For a failure without a JSON error message, such as a proxy's 413. `status` is 0 if no response arrived. */
function formatFallbackError(status: number): string {
  const cause = status === 0 ? "The server did not respond." : `The request failed with HTTP status ${status}.`;
  return `${cause} Your input has been kept. Try again.`;
}

/** Sends a File as is, and any other body as JSON. Uses XMLHttpRequest because fetch cannot report upload progress. */
export function sendApiRequest(
  path: string,
  method: string,
  body?: object,
  onProgress?: (bytes: number) => void,
): Promise<ApiResult> {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open(method, path);
    request.responseType = "json";
    request.setRequestHeader("content-type", body instanceof File ? "application/octet-stream" : "application/json");
    if (body instanceof File) request.upload.onprogress = ({ loaded }) => onProgress?.(loaded);
    request.onloadend = () => {
      const { status, response: responseBody } = request;
      const isSuccess = status >= 200 && status < 300;
      resolve({
        responseBody,
        isConflict: status === 409,
        errorMessage: isSuccess
          ? null
          : (responseBody?.error?.message ?? responseBody?.message ?? formatFallbackError(status)),
      });
    };
    request.send(body instanceof File ? body : JSON.stringify(body));
  });
}
