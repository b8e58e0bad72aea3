import { voidTask } from '@economizer/contracts/api/tasks';
import { connect } from '../server/connect';
import { type JsonOption, report } from '../terminal/report';
import { printable } from '../terminal/text';

export async function voidOne(id: string, options: JsonOption): Promise<void> {
  report(options, await connect().call(voidTask, { params: { id } }), ({ repo, learned }) =>
    printable(`The task is void. ${repo} ${learned ? 'has been' : 'is being'} learned again without it.`),
  );
}
