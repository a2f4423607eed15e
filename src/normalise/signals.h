#pragma once

namespace spent::normalise {

/// From here on SIGTERM and SIGINT only ask for a stop; with `reopens`, SIGHUP asks for a reopening.
void catch_signals(bool reopens);

/// The signal that asked for a stop; 0 if none did.
int stop_signal();
/// Whether a SIGHUP came since the last take_hangup().
bool hangup_pending();
bool take_hangup();

/// A descriptor to poll beside the input: it is readable after any of these signals, and after wake().
int wake_descriptor();
void wake();
void clear_wake();

/// Ends the process as stop_signal() would have.
void die_of_signal();

}  // namespace spent::normalise
