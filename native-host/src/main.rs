use std::process::ExitCode;

fn main() -> ExitCode {
    match tabhand::run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tabhand: {error}");
            ExitCode::FAILURE
        }
    }
}
