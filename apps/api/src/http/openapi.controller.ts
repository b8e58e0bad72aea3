import { Controller, Get, Inject } from '@nestjs/common';
import { DiscoveryService, MetadataScanner, Reflector } from '@nestjs/core';
import { z } from 'zod';
import type { Route } from '@economizer/contracts/api/route';
import { version } from 'economizer/package.json';
import { type Served, servedKey } from './route.guard';

const problemSchema = z.object({ type: z.string(), title: z.string(), status: z.int(), detail: z.string() });

/** Describes the routes that the controllers really serve. */
@Controller()
export class OpenApiController {
  private document?: object;

  constructor(
    @Inject(DiscoveryService) private readonly discovery: DiscoveryService,
    @Inject(MetadataScanner) private readonly scanner: MetadataScanner,
    @Inject(Reflector) private readonly reflector: Reflector,
  ) {}

  @Get('openapi.json')
  describe(): object {
    return (this.document ??= documentOf(this.routes()));
  }

  private routes(): [name: string, route: Route][] {
    return this.discovery.getControllers().flatMap(({ instance }) => {
      const methods = Object.getPrototypeOf(instance) as Record<string, () => unknown>;
      return this.scanner.getAllMethodNames(methods).flatMap((name): [string, Route][] => {
        const served = this.reflector.get<Served | undefined>(servedKey, methods[name] ?? Object);
        return served ? [[`${methods.constructor.name.replace(/Controller\d*$/, '')}_${name}`, served.route]] : [];
      });
    });
  }
}

function documentOf(routes: [string, Route][]): object {
  const schemas: Record<string, object> = {};
  /** Each goes under `components`, so that references within it have somewhere to point. */
  const refer = (name: string, schema: z.ZodType, io: 'input' | 'output'): { $ref: string } => {
    const { $schema, ...json } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
    const $ref = `#/components/schemas/${name}`;
    schemas[name] = JSON.parse(JSON.stringify(json).replaceAll('"$ref":"#', `"$ref":"${$ref}`)) as object;
    return { $ref };
  };
  const failure = {
    description: 'An error (RFC 9457).',
    content: { 'application/problem+json': { schema: refer('Problem', problemSchema, 'output') } },
  };

  const paths: Record<string, Record<string, object>> = {};
  for (const [name, { method, path, summary, access, params, query, body, response, contentType }] of routes) {
    const answer = { [contentType ?? 'application/json']: { schema: refer(`${name}_response`, response, 'output') } };
    (paths[path.replace(/:(\w+)/g, '{$1}')] ??= {})[method.toLowerCase()] = {
      operationId: name,
      summary,
      security: access === 'public' ? [] : [access].flat().map((role) => ({ bearer: [role] })),
      parameters: [...parametersOf('path', params), ...parametersOf('query', query)],
      requestBody: body && {
        required: true,
        content: { 'application/json': { schema: refer(`${name}_body`, body, 'input') } },
      },
      responses: { 200: { description: 'Success.', content: answer }, default: failure },
    };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Economizer', version },
    paths,
    components: { schemas, securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } } },
  };
}

function parametersOf(place: 'path' | 'query', schema: z.ZodObject | undefined): object[] {
  if (!schema) return [];
  const { properties = {}, required = [] } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return Object.entries(properties).map(([name, each]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema: each,
  }));
}
