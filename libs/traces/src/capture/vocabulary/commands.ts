import { setOf } from '../../digest/names';

const programs = `
  alias apropos ar awk base64 basename bash bat bc break bzip2 cal cat cd chgrp chmod chown chroot cksum clear cmd cmp
  column comm command continue cp cron crontab csplit curl cut dash date dd declare df diff dig dirname dmesg doas
  dos2unix du echo ed egrep emacs entr env envsubst eval exec exit expand export expr false fd fdfind fgrep file find
  fish flock fmt fold free fuser fzf gawk getent gpg grep groups gsed gtimeout gunzip gzip head hexdump hostname htop
  iconv id ifconfig install ip jobs join journalctl jq kill killall ld ldconfig ldd less ln local locale locate lsof ls
  man mawk md5sum mkdir mkfifo mktemp more mount mv nano nc netstat nice nl nm nohup nproc nslookup objdump od open
  openssl parallel paste patch pgrep ping pkill popd powershell printenv printf ps pushd pwd pwsh read readelf readlink
  realpath return rev rg ripgrep rm rmdir rsync scp screen script sd sed seq service set sftp sh sha1sum sha256sum
  shasum shift shopt shuf sleep sort source split ss ssh sshpass stat stdbuf strace strings strip su sudo sync sysctl
  systemctl tac tail tar tee telnet test time timeout tmux top touch tr trap tree true truncate tty type ulimit umask
  uname uniq unlink unset unzip uptime vi vim wait watch wc wget whereis which whoami xargs xxd xz yes yq zcat zgrep zip
  zsh zstd ack ag htpasswd apply_patch applypatch xvfb-run Get-Content Get-ChildItem Set-Content Set-Location
  Select-String Remove-Item New-Item Test-Path Write-Host Write-Output
  git gh glab hg svn lfs pre-commit husky lefthook commitlint
  apk apt apt-get aptitude brew choco dnf dpkg nix nix-shell pacman rpm scoop snap winget yum zypper asdf devbox direnv
  mise fnm nvm volta pyenv rbenv rvm sdk sdkman
  python pypy py pip pip3 pipx pipenv poetry pdm hatch uv uvx rye conda mamba micromamba pixi virtualenv venv ensurepip
  setuptools wheel twine flit maturin cython pytest py.test unittest doctest nose nosetests tox nox coverage mypy
  pyright basedpyright pyre ty ruff flake8 pyflakes pycodestyle pydocstyle pylint black isort autopep8 yapf bandit
  py_compile compileall pdb ipython jupyter nbconvert sphinx mkdocs django django-admin flask uvicorn gunicorn celery
  alembic invoke behave streamlit dbt airflow miniconda miniconda3 anaconda anaconda3 miniforge3
  node nodejs npm npx pnpm pnpx yarn corepack bun bunx deno tsc tsx ts-node typescript babel swc esbuild vite webpack
  rollup parcel tsup turbo nx lerna rush gulp grunt jest vitest mocha ava tap jasmine karma playwright cypress
  puppeteer nyc c8 eslint prettier biome oxlint stylelint next nuxt astro ng nest remix svelte vue expo electron
  storybook prisma drizzle knex sequelize typeorm nodemon pm2 rimraf concurrently tailwindcss postcss sass
  cargo rustc rustup rustfmt rustdoc clippy nextest miri cross wasm-pack go gofmt gofumpt goimports golangci-lint
  staticcheck gopls gotestsum ginkgo mockgen dlv
  java javac jar javadoc mvn mvnw maven gradle gradlew ant sbt scala scalac kotlin kotlinc ktlint detekt groovy lein
  clj clojure junit surefire failsafe spotless checkstyle jacoco dotnet msbuild nuget csc mono xunit nunit
  ruby irb gem bundle bundler rake rails rspec rubocop minitest sorbet php composer phpunit phpstan psalm pest phpcs
  artisan perl prove cpan cpanm lua luarocks r Rscript julia mix elixir iex erl rebar3 ghc cabal stack dune opam
  swift swiftc swiftlint xcodebuild xcrun pod fastlane flutter dart adb zig nim
  make gmake cmake ctest ninja meson bazel bazelisk buck buck2 scons just task autoconf automake autoreconf configure
  libtool pkg-config gcc g++ cc c++ cpp clang clang++ gfortran nvcc ccache gdb lldb valgrind conan vcpkg protoc buf
  shellcheck shfmt bats hadolint yamllint markdownlint actionlint doxygen pandoc latex pdflatex dot ffmpeg convert
  docker docker-compose podman buildx kubectl kustomize helm kind minikube skaffold terraform tofu terragrunt pulumi
  ansible packer vagrant vault aws gcloud gsutil az sops cdk sam serverless vercel wrangler heroku
  psql pg_dump pg_restore pg_ctl pg_isready pg_config createdb dropdb mysql mysqldump mariadb sqlite sqlite3 mongo
  postgres postgresql mongodb rabbitmq kafka elasticsearch memcached minio localstack openjdk jdk
  mongod mongosh redis redis-cli redis-server nginx chrome chromium firefox webkit economizer`;

/** Much-used libraries, which errors name when they are missing. */
const libraries = `
  numpy scipy pandas matplotlib sklearn scikit torch tensorflow keras jax transformers requests httpx aiohttp urllib
  urllib3 yaml pyyaml toml tomli pydantic fastapi starlette sqlalchemy psycopg psycopg2 pymongo boto3 botocore jinja2
  click attrs six pytz dateutil dotenv lxml bs4 PIL pillow cv2 cryptography hypothesis mock xdist cov asyncio typing
  distutils pkg_resources importlib packaging collections itertools functools pathlib subprocess os sys re json io ast
  react dom angular express lodash axios zod jsdom rxjs graphql serde tokio boost gtest zlib ssl grpc protobuf`;

/** Subcommands, and the words of targets, scripts, options and their values. */
const terms = `
  abort activate add all amend analyze analyse annotate api append apply archive args assemble assets async attach audit auth
  auto autoremove backend backup base bench benchmark binary bisect blame bootstrap branch browser build bump cache
  cacheprovider cat-file changed changelog check checkout cherry-pick ci class classes clean cleanup cli client clone
  codegen collect collectstatic color commit compile compiler component compose config console container context copy
  core count coverprofile cpu create css cuda daemon data database db deactivate debug default delete dependencies
  dependency deploy deps depth describe destroy dev develop development disable discover dist dlx doc docs doctor down
  download drop dry dump e2e edit editable embed empty enable engine error errexit example execdir experimental extra
  extras fail failfast fast feature features fetch filter fix fixture fixtures force format freeze frontend frozen full
  functional gc gen generate get global goal gpu graph group headless health heap help hook hooks html http https ignore
  image images import in include incremental index info init inspect integration internal issue iname item jvm latest
  level lib library line link lint list load lock locked log login logout logs long ls-files main makemigrations
  manage master max maxdepth memory merge meta migrate migration migrations min mindepth minimal mod mode module modules
  mtime name native network never new newer nightly no none not null off offline ok old on only opt option options origin
  out outdated output pack package parse path perf pipefail plain plan plugin pnp pop post pr pre prefix prepare preview
  print prod production profile project proto prune publish pull push quick quiet race rebase rebuild reflog refresh
  regex regression release reload remote remove rename render replace repo report repro reproduce require reset resolve
  restart restore revert rev-parse rollback run runner runserver runtime save scan schema search seed select self
  serial serve server settings setup shared shell short show silent simple single size skip slow smoke snapshot space
  spec stable staged staging start stash static status std stderr stdin stdout stop strict style submodule suite summary
  switch system tag tags target tasks testing text tidy tool toolchain trace tsconfig typecheck types ui uninstall unit
  up update upgrade upstream use validate vendor verbose verify version vet view warn warning web worker workspace
  worktree write always beta bug case compat legacy manual minor major next patched random sanity stress system
  offscreen fork threads spawn
  linux darwin macos windows win32 android ios wasm wasm32 amd64 arm64 aarch64 x64 x86 x86_64 i386 gnu musl unix posix
  alpine debian ubuntu utf ascii en en_US.UTF-8 C.UTF-8 UTC agg sha1 sha256 sha512 md5 i18n l10n k8s s3
  localhost 127.0.0.1 0.0.0.0 origin/main origin/master origin/HEAD upstream/main sqlite://:memory: :memory: $(pwd)
  user.name user.email core.autocrlf core.editor core.pager core.hooksPath safe.directory http.server json.tool`;

/** The usual names of files and folders. */
const places = `
  app apps bin boot cmake common conf conftest contrib crates demo Dockerfile envs etc examples fixtures Gemfile
  gitattributes github gitignore gitlab helper helpers home homebrew infra Jenkinsfile Justfile lib64 libexec libs
  license Makefile manifest mnt models node_modules npmrc nvmrc packages Pipfile pkg pom private proc Procfile public
  pycache pyproject Rakefile readme requirements resources runtests sbin scripts services share site-packages
  dist-packages specs src srv temp templates testdata tests third_party tmp tools urls usr util utils var views vscode
  www bashrc zshrc eslintrc prettierrc editorconfig CMakeLists AppData`;

/**
 * Words that any developer's commands have, and that say nothing about one person or company. Names of people and
 * everyday nouns do not belong here: those are what passwords are made of.
 */
export const commandWords = setOf([programs, libraries, terms, places].join(' '));

export const extensions = setOf(`
  py pyi pyx pyc ipynb js mjs cjs jsx ts mts cts tsx vue svelte json jsonl jsonc yaml yml toml ini cfg conf config env
  lock txt md mdx rst html css scss less xml csv tsv sql sqlite3 log out sh bash zsh bat ps1 cmd exe dll so dylib o a c h
  cc cpp cxx hpp rs go mod sum java kt kts gradle properties jar class scala sbt cs csproj fsproj sln rb erb gemspec php
  pl ex exs swift dart lua zig tf proto graphql mk cmake bzl patch diff bak tmp orig snap map tar gz tgz zip whl png jpg
  svg pdf po tex d spec test example sample`);
