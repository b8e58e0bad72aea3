import { arrayBuffer } from 'node:stream/consumers';
import { ApiClient, ApiError, type Send } from '@economizer/network/api-client';
import { diagnose } from '@economizer/network/failure';
import { sendRequest } from '@economizer/network/request';

const silenceMs = 300_000;

const sendTo =
  (server: string): Send =>
  async (url, options) => {
    const response = await sendRequest(url, options, (outgoing) =>
      outgoing.setTimeout(silenceMs, () => outgoing.destroy(new Error('it fell silent'))),
    ).catch((error: unknown) => {
      const { detail, fix } = diagnose(server, error as Error);
      throw new ApiError(undefined, `${detail} ${fix}`);
    });
    return { status: response.statusCode ?? 0, body: response, arrayBuffer: () => arrayBuffer(response) };
  };

export function clientOf(url: string, token?: ConstructorParameters<typeof ApiClient>[1]): ApiClient {
  return new ApiClient(url, token, sendTo(url));
}
