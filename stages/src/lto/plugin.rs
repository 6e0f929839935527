//! A compiler's linker plugin, behind a safe interface.
//!
//! The plugin's callbacks carry no context, so what they share with us is a static, and one call runs at
//! a time. A plugin also expects that reporting a fatal error never returns. So each call has a thread of
//! its own, which is left parked in that case.
#![allow(unsafe_code)]

mod sections;

use std::ffi::{CStr, CString, OsStr, VaList, c_char, c_int, c_void};
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use libloading::os::unix::{Library, RTLD_NOW};
use memmap2::{Mmap, MmapOptions};
use parking_lot::Mutex;

use super::interface::*;
use crate::diagnostic::{Diagnostic, Errors, Place, Problem, Result, Severity, text};
use crate::options::{Name, Options, OutputKind};
use crate::storage::Store;

/// A compiler runs on this stack.
const STACK_SIZE: usize = 64 << 20;

pub struct Plugin {
    hooks: Hooks,
    /// The warnings and notes that it has had so far.
    remarks: Mutex<Vec<Diagnostic>>,
}

/// Where on disk a file or an archive member is.
#[derive(Clone)]
pub struct Extent {
    pub path: PathBuf,
    pub offset: u64,
    pub size: usize,
    /// What the link calls it.
    pub origin: Place,
}

impl Extent {
    pub fn of_file(store: &Store, path: &Path, size: usize) -> Self {
        Self { path: store.locate(path).into(), offset: 0, size, origin: path.into() }
    }
}

pub struct Symbol {
    pub name: Name,
    pub kind: Kind,
    /// 0 to 3: default, protected, internal, hidden.
    pub visibility: usize,
    pub size: u64,
    pub comdat_key: Option<Name>,
}

/// What the compiler wants linked in place of the IR.
#[derive(Default)]
pub struct Products {
    pub files: Vec<PathBuf>,
    pub libraries: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    /// Sections of native objects, in the order that it wants them in.
    pub order: Vec<(Place, u32)>,
}

type ClaimHook = unsafe extern "C" fn(*const RawFile, *mut c_int) -> Status;
type PlainHook = unsafe extern "C" fn() -> Status;

#[derive(Default)]
struct Hooks {
    claim: Option<ClaimHook>,
    compile: Option<PlainHook>,
    clean_up: Option<PlainHook>,
}

#[derive(Default)]
struct Shared {
    hooks: Hooks,
    /// A handle is an index into this, plus one.
    files: Vec<Offered>,
    /// The addresses of C strings.
    wrapped: &'static [usize],
    products: Products,
    messages: Vec<Diagnostic>,
    /// Ends the call in progress.
    finish: Option<mpsc::Sender<Status>>,
}

struct Offered {
    extent: Extent,
    name: &'static CStr,
    open: Option<File>,
    view: Option<Mmap>,
    sections: Option<Vec<sections::Section>>,
    symbols: Vec<Symbol>,
    verdicts: Option<Vec<Verdict>>,
}

static SHARED: Mutex<Option<Shared>> = Mutex::new(None);
static ONE_CALL: Mutex<()> = Mutex::new(());

impl Plugin {
    pub fn load(path: &Path, arguments: &[Name], options: &Options) -> Result<Self> {
        let unloadable = |cause: libloading::Error| {
            let cause = std::error::Error::source(&cause).unwrap_or(&cause).to_string();
            Problem::Io { action: "load the plugin", cause }
        };
        // SAFETY: the user named this library as a linker plugin, whose entry point has this type. It is
        // never unloaded.
        let start = unsafe {
            let library = Box::leak(Box::new(Library::open(Some(path), RTLD_NOW).map_err(unloadable)?));
            *library.get::<unsafe extern "C" fn(*const Offer) -> Status>(b"onload").map_err(unloadable)?
        };
        let wrapped = options.symbols.wrap.iter().map(|name| forever(name).as_ptr() as usize);
        shared(|shared| shared.wrapped = wrapped.collect::<Vec<_>>().leak());
        let offers = offers(arguments, options);
        // SAFETY: the list is terminated, and all that it points to lasts as long as the process.
        let remarks = call(move || unsafe { start(offers.as_ptr()) })?.into();
        Ok(Self { hooks: shared(|shared| std::mem::take(&mut shared.hooks)), remarks })
    }

    /// Offers a file, and returns its symbols if the plugin takes it. When it compiles, it is told
    /// `verdicts`, one for each symbol, or without them that the file is not part of the link.
    pub fn claim(&self, extent: &Extent, verdicts: Option<Vec<Verdict>>) -> Result<Option<Vec<Symbol>>> {
        let Some(hook) = self.hooks.claim else { return Ok(None) };
        let (extent, name) = (extent.clone(), forever(extent.path.as_os_str().as_bytes()));
        let offered =
            Offered { extent, name, open: None, view: None, sections: None, symbols: Vec::new(), verdicts };
        let number = shared(|shared| {
            shared.files.push(offered);
            shared.files.len()
        });
        let (tell, is_claimed) = mpsc::channel();
        let remarks = call(move || {
            let mut claimed = 0;
            let status = match with_file(number as _, |file| file.describe(number as _)) {
                // SAFETY: the record describes an open file, and both pointers outlive the call.
                Ok(file) => unsafe { hook(&file, &mut claimed) },
                Err(failure) => failure,
            };
            let _ = tell.send(claimed != 0);
            status
        })?;
        self.remarks.lock().extend(remarks);
        let symbols = shared(|shared| {
            let file = &mut shared.files[number - 1];
            (file.open, file.view, file.sections) = (None, None, None);
            std::mem::take(&mut file.symbols)
        });
        Ok((is_claimed.recv() == Ok(true)).then_some(symbols))
    }

    /// Compiles all that was claimed. Also returns the compiler's warnings and notes.
    pub fn compile(&self) -> Result<(Products, Vec<Diagnostic>)> {
        let mut remarks = std::mem::take(&mut *self.remarks.lock());
        remarks.extend(call_hook(self.hooks.compile)?);
        Ok((shared(|shared| std::mem::take(&mut shared.products)), remarks))
    }

    /// Has the plugin delete its temporary files, its products among them.
    pub fn clean_up(&self) -> Result<Vec<Diagnostic>> {
        call_hook(self.hooks.clean_up)
    }
}

/// Whether a compiler's plugin is running, on any thread.
pub fn is_in_plugin() -> bool {
    ONE_CALL.is_locked()
}

fn call_hook(hook: Option<PlainHook>) -> Result<Vec<Diagnostic>> {
    // SAFETY: the plugin registered this function to be called so.
    hook.map_or(Ok(Vec::new()), |hook| call(move || unsafe { hook() }))
}

/// Runs plugin code, and returns what it said.
fn call(body: impl FnOnce() -> Status + Send + 'static) -> Result<Vec<Diagnostic>> {
    let _turn = ONE_CALL.lock();
    let (finish, finished) = mpsc::channel();
    shared(|shared| shared.finish = Some(finish.clone()));
    (std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || finish.send(body())))
        .map_err(|cause| Problem::io("start a thread for the plugin", &cause))?;
    let status = finished.recv().unwrap_or(FAILED);
    let messages = shared(|shared| std::mem::take(&mut shared.messages));
    if messages.iter().any(|message| message.severity == Severity::Error) {
        Err(Errors(messages))
    } else if status != OK {
        Err(Errors([messages, vec![Problem::Plugin("the plugin failed".into()).into()]].concat()))
    } else {
        Ok(messages)
    }
}

fn offers(arguments: &[Name], options: &Options) -> Vec<Offer> {
    let string = |bytes: &[u8]| forever(bytes).as_ptr() as usize;
    let callback = |tag, function: *const ()| Offer(tag, function as usize);
    let kind = match options.kind {
        OutputKind::Relocatable => 0,
        OutputKind::Executable => 1,
        OutputKind::Shared => 2,
        OutputKind::Pie => 3,
    };
    let mut offers = vec![
        // First, so that the plugin can complain of what follows.
        callback(Tag::Message, message as _),
        Offer(Tag::Version, 1),
        Offer(Tag::OutputKind, kind),
        Offer(Tag::OutputName, string(options.output_path().as_os_str().as_bytes())),
        callback(Tag::RegisterClaim, register_claim as _),
        callback(Tag::RegisterCompile, register_compile as _),
        callback(Tag::RegisterCleanUp, register_clean_up as _),
        callback(Tag::GetFile, get_file as _),
        callback(Tag::ReleaseFile, release_file as _),
        callback(Tag::GetView, get_view as _),
        callback(Tag::AddSymbols, add_symbols as _),
        // GCC insists on being offered the oldest form, and then uses a newer one.
        callback(Tag::GetSymbols1, get_symbols as _),
        callback(Tag::GetSymbols2, get_symbols as _),
        callback(Tag::GetSymbols3, get_symbols as _),
        callback(Tag::GetWrapped, get_wrapped as _),
        callback(Tag::AddFile, add_file as _),
        callback(Tag::AddLibrary, add_library as _),
        callback(Tag::AddFolder, add_folder as _),
    ];
    offers.extend(sections::callbacks().map(|(tag, function)| callback(tag, function)));
    offers.extend(arguments.iter().map(|argument| Offer(Tag::Option, string(argument))));
    offers.push(Offer(Tag::End, 0));
    offers
}

fn shared<T>(access: impl FnOnce(&mut Shared) -> T) -> T {
    access(SHARED.lock().get_or_insert_default())
}

/// Plugins keep the strings that they are given.
fn forever(bytes: &[u8]) -> &'static CStr {
    Box::leak(CString::new(bytes).unwrap_or_default().into_boxed_c_str())
}

// The callbacks. They trust the plugin's pointers to be as the interface says.

unsafe extern "C" {
    fn vsnprintf(buffer: *mut u8, size: usize, format: *const c_char, arguments: VaList) -> c_int;
}

unsafe extern "C" fn message(level: c_int, format: *const c_char, arguments: ...) -> Status {
    let severity = match level {
        LEVEL_INFO => Severity::Note,
        LEVEL_WARNING => Severity::Warning,
        _ => Severity::Error,
    };
    // SAFETY: the plugin passes a format and its arguments as for `printf`. No more is written than fits.
    let print = |buffer: &mut [u8]| unsafe {
        vsnprintf(buffer.as_mut_ptr(), buffer.len(), format, arguments.clone())
    };
    let length = print(&mut []).max(0) as usize;
    let mut buffer = vec![0; length + 1];
    print(&mut buffer);
    let message = text(buffer[..length].trim_ascii_end());
    shared(|shared| shared.messages.push(Diagnostic::from(Problem::Plugin(message)).with_severity(severity)));
    if level == LEVEL_FATAL {
        let _ = shared(|shared| shared.finish.take()).map(|finish| finish.send(FAILED));
        loop {
            std::thread::park();
        }
    }
    OK
}

extern "C" fn register_claim(hook: Option<ClaimHook>) -> Status {
    shared(|shared| shared.hooks.claim = hook);
    OK
}

extern "C" fn register_compile(hook: Option<PlainHook>) -> Status {
    shared(|shared| shared.hooks.compile = hook);
    OK
}

extern "C" fn register_clean_up(hook: Option<PlainHook>) -> Status {
    shared(|shared| shared.hooks.clean_up = hook);
    OK
}

extern "C" fn get_file(handle: *const c_void, out: &mut MaybeUninit<RawFile>) -> Status {
    answer(handle, |file| {
        out.write(file.describe(handle)?);
        Ok(OK)
    })
}

extern "C" fn release_file(handle: *const c_void) -> Status {
    answer(handle, |file| {
        file.open = None;
        Ok(OK)
    })
}

extern "C" fn get_view(handle: *const c_void, out: &mut MaybeUninit<*const u8>) -> Status {
    answer(handle, |file| {
        out.write(file.view()?.as_ptr());
        Ok(OK)
    })
}

unsafe extern "C" fn add_symbols(handle: *const c_void, count: c_int, symbols: *const RawSymbol) -> Status {
    answer(handle, |file| {
        for index in 0..count.max(0) as usize {
            // SAFETY: the plugin passes `count` records, whose strings are C strings or null.
            let (raw, [name, version, key]) = unsafe {
                let raw = &*symbols.add(index);
                (raw, [raw.name, raw.version, raw.comdat_key].map(|string| bytes(string)))
            };
            let Some(&kind) = Kind::ALL.get(usize::from(raw.kind as u8)) else { return Ok(FAILED) };
            file.symbols.push(Symbol {
                name: if version.is_empty() { name.to_vec() } else { [name, b"@", version].concat() },
                kind,
                visibility: raw.visibility as usize % 4,
                size: raw.size,
                comdat_key: (!key.is_empty()).then(|| key.to_vec()),
            });
        }
        Ok(OK)
    })
}

unsafe extern "C" fn get_symbols(handle: *const c_void, count: c_int, symbols: *mut RawSymbol) -> Status {
    answer(handle, |file| {
        let Some(verdicts) = &file.verdicts else { return Ok(NO_SYMBOLS) };
        if usize::try_from(count) != Ok(verdicts.len()) {
            return Err(io::Error::other("the plugin has changed its list of symbols"));
        }
        for (index, &verdict) in verdicts.iter().enumerate() {
            // SAFETY: the plugin passes `count` records.
            unsafe { (*symbols.add(index)).verdict = verdict as c_int };
        }
        Ok(OK)
    })
}

extern "C" fn get_wrapped(count: &mut MaybeUninit<u64>, names: &mut MaybeUninit<*const usize>) -> Status {
    let wrapped = shared(|shared| shared.wrapped);
    count.write(wrapped.len() as u64);
    names.write(wrapped.as_ptr());
    OK
}

unsafe extern "C" fn add_file(path: *const c_char) -> Status {
    // SAFETY: the plugin passes a C string.
    add_product(unsafe { bytes(path) }, |products| &mut products.files)
}

unsafe extern "C" fn add_library(name: *const c_char) -> Status {
    // SAFETY: the plugin passes a C string.
    add_product(unsafe { bytes(name) }, |products| &mut products.libraries)
}

unsafe extern "C" fn add_folder(path: *const c_char) -> Status {
    // SAFETY: the plugin passes a C string.
    add_product(unsafe { bytes(path) }, |products| &mut products.folders)
}

fn add_product(path: &[u8], list: fn(&mut Products) -> &mut Vec<PathBuf>) -> Status {
    shared(|shared| list(&mut shared.products).push(OsStr::from_bytes(path).into()));
    OK
}

fn answer(handle: *const c_void, action: impl FnOnce(&mut Offered) -> io::Result<Status>) -> Status {
    with_file(handle, action).unwrap_or_else(|failure| failure)
}

fn with_file<T>(
    handle: *const c_void,
    action: impl FnOnce(&mut Offered) -> io::Result<T>,
) -> Result<T, Status> {
    shared(|shared| {
        let file = shared.files.get_mut((handle as usize).wrapping_sub(1)).ok_or(BAD_HANDLE)?;
        action(file).map_err(|cause| {
            shared.messages.push(Problem::io("read", &cause).at(&*file.extent.path));
            FAILED
        })
    })
}

impl Offered {
    fn view(&mut self) -> io::Result<&[u8]> {
        if self.view.is_none() {
            let (file, Extent { offset, size, .. }) = (File::open(&self.extent.path)?, &self.extent);
            // SAFETY: as for every input, we rely on nobody rewriting it while it is being linked.
            self.view = Some(unsafe { MmapOptions::new().offset(*offset).len(*size).map(&file)? });
        }
        Ok(self.view.as_deref().unwrap_or_default())
    }

    /// A descriptor that the plugin has been given stays open until it releases the file.
    fn describe(&mut self, handle: *const c_void) -> io::Result<RawFile> {
        let file = self.open.take().map_or_else(|| File::open(&self.extent.path), Ok)?;
        let descriptor = self.open.insert(file).as_raw_fd();
        let (offset, size) = (self.extent.offset as i64, self.extent.size as i64);
        Ok(RawFile { name: self.name.as_ptr(), descriptor, offset, size, handle })
    }
}

/// # Safety
/// `string` is null, or a C string that outlives the result.
unsafe fn bytes<'s>(string: *const c_char) -> &'s [u8] {
    // SAFETY: the caller's promise.
    if string.is_null() { &[] } else { unsafe { CStr::from_ptr(string) }.to_bytes() }
}
