import { z } from "zod";
import { HTTP_STATUS_BY_ERROR_CODE } from "../util/app-error";
import { COMPONENT_SCHEMAS } from "./openapi-components";
import { OPERATIONS_BY_TAG } from "./operations/all";
import { ACCESS_LEVEL_DESCRIPTIONS, type Operation } from "./operations/operation";

const ErrorResponseSchema = z.object({
  error: z.object({ code: z.enum(Object.keys(HTTP_STATUS_BY_ERROR_CODE)), message: z.string() }),
});

const EmptyResponseSchema = z.object({});

const PATH_PARAMETER_DESCRIPTIONS: Record<string, string> = {
  project: "The project name.",
  series: "The series ID, or the Message-ID of any mail in the series.",
  version: "The version number, starting at 1.",
};

const getSchemaUri = (id: string): string => `#/components/schemas/${id}`;

function buildParameters(path: string, query: z.ZodObject = z.object({})): object[] {
  const { properties = {}, required = [] } = z.toJSONSchema(query, { io: "input" });
  return [
    ...Array.from(path.matchAll(/\{(\w+)\}/g), ([, name = ""]) => ({
      name,
      in: "path",
      required: true,
      description: PATH_PARAMETER_DESCRIPTIONS[name],
      schema: { type: "string" },
    })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: "query",
      required: required.includes(name),
      schema,
    })),
  ];
}

export function buildOpenApiDocument(origin: string): Record<string, unknown> {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries({
    Failure: ErrorResponseSchema,
    Nothing: EmptyResponseSchema,
    ...COMPONENT_SCHEMAS,
  }))
    registry.add(schema, { id });
  const createJsonContent = (schema: z.ZodType, fallbackId: string): object => {
    if (!registry.has(schema)) registry.add(schema, { id: fallbackId });
    return { "application/json": { schema: { $ref: getSchemaUri(registry.get(schema)?.id ?? fallbackId) } } };
  };

  const paths: Record<string, Record<string, object>> = {};
  for (const [tag, operations] of Object.entries(OPERATIONS_BY_TAG)) {
    for (const [key, operation] of Object.entries<Operation>(operations)) {
      const { access, summary, query, body, requestMediaType, response, responseMediaType } = operation;
      const [method = "", path = ""] = key.split(" ");
      const id = (method.toLowerCase() + path.replace(/\{/g, "/by/")).replace(/\W+(\w?)/g, (_, letter) =>
        letter.toUpperCase(),
      );
      const requestContent = body
        ? createJsonContent(body, `${id}Body`)
        : requestMediaType && { [requestMediaType]: { schema: { type: "string", format: "binary" } } };
      const responseContent = {
        ...(responseMediaType && { [responseMediaType]: {} }),
        ...((response || !responseMediaType) && createJsonContent(response ?? EmptyResponseSchema, `${id}Answer`)),
      };
      paths[path] = {
        ...paths[path],
        [method.toLowerCase()]: {
          operationId: id,
          tags: [tag],
          summary,
          description: ACCESS_LEVEL_DESCRIPTIONS[access],
          security: [{ token: [] }, ...(access === "anyone" || access === "reader" ? [{}] : [])],
          parameters: buildParameters(path, query),
          ...(requestContent && { requestBody: { required: true, content: requestContent } }),
          responses: {
            200: { description: "Success.", content: responseContent },
            default: {
              description: "Error. The message gives the cause.",
              content: createJsonContent(ErrorResponseSchema, "Failure"),
            },
          },
        },
      };
    }
  }
  const { schemas } = z.toJSONSchema(registry, { io: "input", uri: getSchemaUri });
  return {
    openapi: "3.1.0",
    info: { title: "Patchbench", version: "1" },
    servers: [{ url: `${origin}/api/v1` }],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      schemas: Object.fromEntries(Object.entries(schemas).map(([id, { $id, $schema, ...schema }]) => [id, schema])),
    },
  };
}
