import { Command } from 'commander';
import { readBuildId } from '@shared/node/installation';
import { addAccessCommands } from './commands/access';
import { addAcpCommand } from './commands/acp';
import { addApprovalsCommand } from './commands/approvals';
import { addAuditCommands } from './commands/audit';
import { addBranchCommands } from './commands/branches';
import { addBrokerCommands } from './commands/broker';
import { addChangeCommands } from './commands/changes';
import { addChatCommand } from './commands/chat';
import { addCompletionCommands } from './commands/completion';
import { addConfigCommands } from './commands/config';
import { addConflictCommand } from './commands/conflicts';
import { addDoctorCommand } from './commands/doctor';
import { addGateCommands } from './commands/gate';
import { addTaskListCommand } from './commands/task-list';
import { addTimelineCommands } from './commands/timeline';
import { addTrustCommand } from './commands/trust';
import { addUsageCommands } from './commands/usage';
import { addTaskContextCommands } from './commands/task-context';
import { addReportCommands } from './commands/report';
import { addCheckCommands } from './commands/checks';
import { addGroupCommands } from './commands/groups';
import { addLessonCommands } from './commands/lessons';
import { addBriefCommands } from './commands/brief';
import { addEvaluationCommands } from './commands/evaluation';
import { addProjectCommands } from './commands/projects';
import { addFileCommands } from './commands/files';
import { addGitCommands } from './commands/git';
import { addTerminalCommands } from './commands/terminals';
import { addAssetCommands } from './commands/assets';
import { addDataCommands } from './commands/data';
import { addHookCommands } from './commands/hooks';
import { addMcpCommands } from './commands/mcp';
import { addSkillCommands } from './commands/skills';
import { addPluginCommands } from './commands/plugins';
import { addInspectCommands } from './commands/inspect';
import { addJobCommands } from './commands/jobs';
import { addLandingCommands } from './commands/landing';
import { addModelCommands } from './commands/models';
import { addNotifyCommands } from './commands/notify';
import { addPlanCommands } from './commands/plan';
import { addPolicyCommands } from './commands/policy';
import { addQueueCommand } from './commands/queue';
import { addReviewCommands } from './commands/review';
import { addRollbackCommands } from './commands/rollback';
import { addRunCommands } from './commands/run';
import { addIndexCommands } from './commands/project-index';
import { addSearchCommands } from './commands/search';
import { addSemanticCommands } from './commands/semantic';
import { addSteerCommands } from './commands/steer';
import { addTenantCommands } from './commands/tenants';
import { addTokenCommands } from './commands/tokens';
import { addWebCommands } from './commands/web';
import { addWorkbenchCommands } from './commands/workbench';
import { addWorktreeCommands } from './commands/worktrees';

const epilogue = `
First steps:
  forgepilot demo                   watch a whole task, with no model needed
  forgepilot                        work in this terminal
  forgepilot models add             choose a model
  forgepilot run "Fix the login"    start a task in this folder

Exit codes: 0 done, 1 error or failed task, 2 wrong usage, 3 the task waits for you.`;

/** Each command has them itself, so that the value of one of its own options is never taken for them. */
function addCommonOptions(command: Command): void {
  command.option('-C <dir>', 'the project (default: the current folder)').option('--json', 'print JSON and never ask');
  command.commands.forEach(addCommonOptions);
}

/** Commander hands a misspelt subcommand to the default one, whose complaint would name a word that nobody typed. */
function refuseUnknownSubcommands(command: Command): void {
  command.hook('preSubcommand', ({ args: [word] }, chosen) => {
    const isArgument = chosen.registeredArguments.length > 0;
    if (word === undefined || word.startsWith('-') || isArgument) return;
    if (![chosen.name(), ...chosen.aliases()].includes(word)) command.error(`error: unknown command '${word}'`);
  });
  command.commands.forEach(refuseUnknownSubcommands);
}

/** `collect` gets the help and the version, which the caller prints. */
export function createProgram(collect: (text: string) => void): Command {
  const program = new Command('forgepilot')
    .description('Turns a request into a reviewed, tested change, and can always take it back.')
    .version(readBuildId().version, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'print help')
    .helpCommand(false)
    .addHelpText('after', epilogue)
    .configureHelp({
      subcommandTerm: (command) => `${command.name()} ${command.usage().replace('[options]', '').trim()}`,
    })
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeOut: collect, writeErr: collect });

  addWorkbenchCommands(program.commandsGroup('Workbench:'));
  addChatCommand(program);
  addAcpCommand(program);
  addTrustCommand(program.commandsGroup('Start a task:'));
  addRunCommands(program);
  addGroupCommands(program);
  addApprovalsCommand(program.commandsGroup('Steer a task:'));
  addSteerCommands(program);
  addPlanCommands(program);
  addTaskListCommand(program.commandsGroup('See what happened:'));
  addInspectCommands(program);
  addJobCommands(program);
  addCheckCommands(program);
  addGateCommands(program);
  addReportCommands(program);
  addTaskContextCommands(program);
  addTimelineCommands(program);
  addAssetCommands(program);
  addAuditCommands(program);
  addReviewCommands(program.commandsGroup('Shape the change:'));
  addChangeCommands(program.commandsGroup('Take or undo the change:'));
  addConflictCommand(program);
  addLandingCommands(program);
  addBranchCommands(program);
  addRollbackCommands(program);
  addProjectCommands(program.commandsGroup('Work in a project:'));
  addFileCommands(program);
  addGitCommands(program);
  addTerminalCommands(program);
  addSearchCommands(program.commandsGroup('Find code:'));
  addIndexCommands(program);
  addSemanticCommands(program);
  addBriefCommands(program);
  addModelCommands(program.commandsGroup('Set-up:'));
  addUsageCommands(program);
  addQueueCommand(program);
  addEvaluationCommands(program);
  addConfigCommands(program);
  addDataCommands(program);
  addMcpCommands(program);
  addSkillCommands(program);
  addHookCommands(program);
  addWebCommands(program);
  addNotifyCommands(program);
  addPluginCommands(program);
  addLessonCommands(program);
  addAccessCommands(program);
  addPolicyCommands(program);
  addTenantCommands(program);
  addTokenCommands(program);
  addWorktreeCommands(program);
  addCompletionCommands(program);
  addDoctorCommand(program);
  addBrokerCommands(program);
  program.helpCommand('help [command]', 'print help for a command');
  addCommonOptions(program);
  refuseUnknownSubcommands(program);
  return program;
}
