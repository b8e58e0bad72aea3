import { Global, Module } from '@nestjs/common';
import { Credentials } from './credentials';
import { JobTokens } from './jobs/job-tokens';
import { Directory } from './people/directory';
import { Names } from './people/names';
import { PeopleController } from './people/people.controller';
import { Provider } from './people/provider';
import { SignInController } from './people/sign-in.controller';
import { RateLimit } from './rate-limit';
import { Sessions } from './sessions';
import { AccessSettings } from './settings';
import { Tokens } from './tokens';

const shared = [Credentials, RateLimit, Tokens, Sessions, Directory, Names, Provider];

@Global()
@Module({
  controllers: [SignInController, PeopleController],
  providers: [...shared, AccessSettings, JobTokens],
  exports: shared,
})
export class AccessModule {}
