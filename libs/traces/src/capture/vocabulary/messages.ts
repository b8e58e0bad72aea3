import { setOf } from '../../digest/names';
import { commandWords } from './commands';

const grammar = `
  a about above across after again against ago ahead almost along already also although among an and another any anymore
  anything anywhere are aren't around as at automatically away back be because been before behind being below between
  beyond both but by can can't cannot correctly could couldn't currently did didn't directly do does doesn't don't done
  due during each earlier early either else elsewhere enough even ever every everything exactly except explicitly few
  fewer first for forgot found from further given got had has hasn't have haven't here how however if implicitly
  incorrectly inside instead into is isn't it it's its itself just last later least left like likely longer made manually
  many may maybe me meant might most much must my neither nor nothing now of once one ones onto or other otherwise our
  outside over own per perhaps please possibly previously probably properly ran rather really same second see seen sent
  several shall should shouldn't since so some something still successfully such sure taken than that the their them then
  there these they third this those three through thrown to together too took triple twice two under unexpectedly unless
  until upon us usually very via was wasn't we were what when where whether while who whose why will with within without
  won't would written yet you you're your zero built broken known kept lost held hidden e.g i.e`;

const verbs = `
  accept access acquire allocate allow appear assert assign assume attempt authenticate authorize await begin bind block
  borrow bound call cancel capture cast catch cause change choose close coerce combine compare complete compute
  concatenate conflict connect consider construct consume contain convert crash declare decode define deny depend
  deprecate derive deserialize detect determine differ discard display divide duplicate emit encode encounter end ensure
  enter escape establish evaluate exceed exclude execute exist expect expire expose extend extract finish follow forbid
  give handle happen hold identify implement indent infer inherit initialize insert instantiate interpret interrupt
  invoke iterate keep know launch leave limit listen look lookup manage mark match mean meet mismatch miss mix modify move
  need obtain occur omit overflow overload override overwrite pass perform permit point prefer prevent proceed process
  produce provide put raise reach receive recognize recognise recommend redeclare redefine refer refuse register reject
  rely repeat request rerun reserve respond retrieve retry satisfy seem send serialize shadow spawn specify submit
  succeed suggest supply support take terminate throw track translate treat try unpack unwrap violate want work wrap
  yield used uses using panicked cancelled`;

const adjectives = `
  able absent absolute abstract active actual additional ambiguous anonymous applicable assignable available background
  bad blank busy callable circular compatible concurrent conditional constant correct corrupt critical current custom deep
  different direct dirty double dynamic equal exact excessive executable explicit external externally fatal final
  foreground foreign generic hashable identical illegal immutable implicit impossible improper improperly inaccessible
  incompatible incomplete inconsistent incorrect indirect infinite initial insufficient interactive invalid iterable large
  lazy literal low high malformed mandatory maximum minimum multiple mutable necessary negative nested non nonexistent
  normal numeric obsolete optional original partial partially pending permanent positional positive possible present
  previous primary protected raw readable readonly ready recursive redundant relative right safe secure sibling similar
  small special specific stale standard subscriptable successful suitable temporary total trailing leading transient
  unable unauthorized unavailable unbound uncaught unclosed uncommitted undeclared undefined unexpected unhandled
  unhashable uninitialized unique unknown unmatched unmerged unmet unnecessary unreachable unrecognized unrelated
  unresolved unsafe unsatisfied unstaged unsupported unterminated untracked untyped unused valid virtual visible whole
  writable wrong nonzero operational programming`;

const nouns = `
  action address agent alias allocation annotation answer application approval architecture argument arithmetic array artifact
  assertion assignment attribute authentication authorization axis backtick body bool boolean brace bracket buffer byte
  callback candidate capacity cert certificate channel char character checksum child chunk clause code codec collection
  comma comment compilation condition configuration connection const constraint constructor content conversion crate
  credential cursor cycle deadline deadlock declaration decorator definition deprecation descriptor destination detail
  device diagnostic dict dictionary dimension dir directive directory discussion disk display distribution division
  document driver dtype element encoding endpoint entry enum environment eof event exception execution expression
  extension failure fault fence field filename filesystem flag float folder fork form frame function gateway generator
  handler handshake hash header hint host hunk identifier implementation indentation input installation instance
  instruction int integer integrity interface interpreter invocation iteration iterator job key keyword label lambda
  language layout length lifetime linker loader location lockfile loop macro map mapping marker member message metadata
  method millisecond minute model modifier namespace nan nil note number object offense offset operand operation operator
  order overlap owner panic param parameter parent parenthesis parser part password pathspec pattern payload peer
  permission pid pipe platform pointer policy pool port position precision problem program promise prompt property
  protocol provider proxy query queue quota quote range rate reason record recursion ref reference registry relation
  reply repository requirement resolution resource response result revision role root route row rule sandbox scalar
  scheme scope section segmentation selector semicolon sequence session setting shape side signal signature slice socket
  statement state step storage str stream string struct structure subclass subcommand subject suffix symbol symlink syntax
  tab table template terminal thought thread token traceback trait transaction tuple turn unicode union uri url usage user
  username validation value variable variant vector violation virtualenv void volume way whitespace window word wrapper
  err errno errmsg exc func fn var val obj arg kwargs attr msg num len lang net sql tcp tls dns xml csv jdk
  getaddrinfo eacces eaddrinuse econnrefused econnreset eexist eisdir elifecycle emfile enoent enomem enospc enotdir enotempty
  enotfound eperm epipe eresolve erofs etimedout esm cjs commonjs sigabrt sigint sigkill sigsegv sigterm oom`;

/** The words of which compilers, test runners, package managers, shells and agents make their messages. */
export const messageWords: ReadonlySet<string> = new Set([
  ...commandWords,
  ...setOf([grammar, verbs, adjectives, nouns].join(' ')),
]);
