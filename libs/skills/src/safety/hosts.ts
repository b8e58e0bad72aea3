/** How the names of files and modules end. Any other dotted name may be a host, since top-level domains are countless. */
export const fileEnding =
  /\.(py[ic]?|[cm]?[jt]sx?|json[c5l]?|ya?ml|toml|ini|cfg|conf|config|xml|txt|md|rst|lock|log|sh|bash|ps1|bat|cmd|exe|rb|php|go|mod|rs|java|jar|kts?|gradle|properties|cs|csproj|sln|exs?|[ch](pp)?|o|so|html|css|csv|sql|proto|mk|env|example|sample|settings)$/i;

const locale = /\.utf-?8$/i;

/** A dotted name that starts a word or a value. After `-m` it is a module, and after a slash a file. */
const dottedName = /(?<![\w./-]|-m )[\w-]+(\.[\w-]+)*\.[a-z][\w-]+/gi;

const hostPatterns = [
  // A variable or an option that takes a host, whatever the value looks like.
  /(host(name)?s?|servers?|addr(ess)?|endpoint|url|uri|dsn|registry|brokers?|domain|remote)=\S/i,
  /(^|[\s`])(-[hH]|--[\w-]*(host(name)?|servers?|addr(ess)?|endpoint|url|uri|registry|remote)) [^\s-]/,
  // A name with a port, and an IPv6 address.
  /[a-z][\w-]*:\d{2,5}\b|\b([\da-f]{1,4}:){7}|(?<![\w.:/])([\da-f]{1,4}(:[\da-f]{1,4})*)?::[\da-f]{1,4}\b/i,
  /\b(hosts?|servers?) `|\blocalhost\b/i,
];

export function namesHost(text: string): boolean {
  const dotted = text.match(dottedName) ?? [];
  return (
    dotted.some((name) => !fileEnding.test(name) && !locale.test(name)) ||
    hostPatterns.some((pattern) => pattern.test(text))
  );
}
