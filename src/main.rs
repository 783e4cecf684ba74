fn main() -> std::process::ExitCode {
    regrade::cli::main()
}
