import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { scratchFolder } from './scratch';

/** The files of a self-signed certificate for these host names, which is its own authority. */
export function newCertificate(...hosts: string[]) {
  const folder = scratchFolder();
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(folder, name));
  const names = `subjectAltName=${hosts.map((host) => `DNS:${host}`).join(',')}`;
  const making = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext ${names}`;
  execFileSync('openssl', [...making.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  return { key, cert };
}
