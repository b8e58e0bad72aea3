import { settingSchemas } from '@economizer/policy/settings';
import { settingValueOf } from './setting-value';

const read = (name: string, given: any) => settingValueOf(name, settingSchemas.get(name)!, given);

it.each([
  ['ledger.controlShare', ' .2 ', 0.2],
  ['ledger.controlShare', null, null],
  ['tools.minTokens', '+1e3', 1000],
  ['tools.maskDeferred', 'True', true],
  ['preset', 'Paper', 'paper'],
  ['ledger.pilotUntil', '2027-03-01', '2027-03-01'],
  ['tools.keep', 'WebFetch, Agent', ['WebFetch', 'Agent']],
  ['tools.keep', '["WebFetch"]', ['WebFetch']],
  ['tools.keep', '', []],
])('reads %s from %j', (name, given, value) => {
  expect(read(name, given)).toEqual(value);
});

it.each([
  ['tools.keep', 'NULL', 'tools.keep cannot be set to null.'],
  ['tools.keep', '["WebFetch"', 'tools.keep: must be a list.'],
  ['tools.minTokens', '2.5', 'tools.minTokens: must be a whole number.'],
  ['tools.minTokens', '', 'tools.minTokens: must be a number.'],
  ['tools.maskDeferred', 'yes', 'tools.maskDeferred: must be true or false.'],
  ['levers.skills', '1', 'levers.skills: must be one of off, observe, on.'],
  ['ledger.pilotUntil', '1.3.2027', 'ledger.pilotUntil: must be a day, such as 2026-01-31.'],
  ['ledger.prices', '[{"model": "m", "discount": 0.1}]', '0.from: is missing.'],
])('refuses for %s the text %j', (name, given, complaint) => {
  expect(() => read(name, given)).toThrow(complaint);
});
