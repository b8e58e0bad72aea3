import {
  applyDecorators,
  createParamDecorator,
  Header,
  HttpCode,
  RequestMapping,
  RequestMethod,
  SetMetadata,
  UseGuards,
} from '@nestjs/common';
import type { ParsedInput, Route } from '@economizer/contracts/api/route';
import { type Caller, type CheckedRequest, RouteGuard, type Served, servedKey, type ServeOptions } from './route.guard';

/** A checked request. */
export type Call<R extends Route> = ParsedInput<R> & (R['access'] extends 'public' ? unknown : Caller);

/** Makes a controller's method answer a route, behind its access check and validation. */
export function Serves(route: Route, options: ServeOptions = {}): MethodDecorator {
  return applyDecorators(
    RequestMapping({ method: RequestMethod[route.method], path: route.path }),
    HttpCode(200),
    SetMetadata(servedKey, { route, ...options } satisfies Served),
    UseGuards(RouteGuard),
    ...(route.contentType ? [Header('content-type', route.contentType)] : []),
  );
}

export const Called = createParamDecorator((_, context) => context.switchToHttp().getRequest<CheckedRequest>().call);
