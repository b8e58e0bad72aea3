import { Module } from '@nestjs/common';
import { ConversationController } from './conversation.controller';
import { FleetController } from './fleet.controller';
import { LedgerPages } from './ledger-pages';
import { ListsController } from './lists.controller';

@Module({ controllers: [ListsController, ConversationController, FleetController], providers: [LedgerPages] })
export class ConversationsModule {}
