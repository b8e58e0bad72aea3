import type { Platform, PlatformTarget } from './ports';
import type { ReportFailure } from './transport/failure';

/** Loads only the drivers of the kind that it opens. */
export async function openPlatform(target: PlatformTarget, report: ReportFailure = () => undefined): Promise<Platform> {
  if ('dataFolder' in target) {
    const { openEmbedded } = await import('./embedded/platform');
    return openEmbedded(target.dataFolder, report);
  }
  const { openCluster } = await import('./cluster/platform');
  return openCluster(target, report);
}
