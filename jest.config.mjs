/** Packages that ship only ES modules, which Jest must compile before it can require them. */
const esmOnly = ['@secretlint', 'unbash', 'jose', 'oidc-provider', 'openid-client', 'oauth4webapi'];

export default {
  roots: ['apps', 'libs', 'test', 'bench'].map((folder) => `<rootDir>/${folder}`),
  testRegex: '\\.test\\.ts$',
  moduleNameMapper: { '^@economizer/([^/]+)/(.+)$': '<rootDir>/libs/$1/src/$2' },
  transform: {
    '\\.[jt]s$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2023',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true },
        },
      },
    ],
  },
  transformIgnorePatterns: [`node_modules/(?!(${esmOnly.join('|')})/)`, '<rootDir>/dist/'],
  testTimeout: 120_000,
  maxWorkers: 2,
};
