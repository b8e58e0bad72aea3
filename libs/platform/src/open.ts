import type { Platform, PlatformTarget, ReportFailure } from './ports';

/** Loads only the drivers of the kind that it opens. */
export async function openPlatform(target: PlatformTarget, report: ReportFailure = () => undefined): Promise<Platform> {
  if ('dataFolder' in target) {
    const { EmbeddedPlatform } = await import('./embedded/platform');
    return EmbeddedPlatform.open(target.dataFolder, report);
  }
  const { ClusterPlatform } = await import('./cluster/platform');
  return ClusterPlatform.open(target, report);
}
