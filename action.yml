name: Validate Eclipse mods
description: Downloads charpipe's static binary and validates mods with it, with annotations on the files at fault.
inputs:
  path:
    description: Mod folders, ZIPs or folders of mods, one on each line.
    default: Mods
  strict:
    description: Whether warnings fail the job too.
    default: "false"
  version:
    description: The release of charpipe. By default it is the one that this action belongs to.
    default: ""
runs:
  using: composite
  steps:
    # The inputs go through the environment, so that the shell never reads them as commands.
    - shell: bash
      env:
        CHARPIPE_REPOSITORY: ${{ github.action_repository }}
        CHARPIPE_VERSION: ${{ inputs.version }}
        CHARPIPE_PATHS: ${{ inputs.path }}
        CHARPIPE_STRICT: ${{ inputs.strict }}
      run: '"$GITHUB_ACTION_PATH/tools/action"'
