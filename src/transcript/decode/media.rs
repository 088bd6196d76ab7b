//! The files that came with a prompt.

use std::path::Path;

use super::content::parts_of;
use crate::transcript::message::{Message, Part, UNKNOWN_ATTACHMENT};
use crate::transcript::value::{Field, Value};

const IMAGE_EXTENSIONS: [&str; 9] = ["avif", "bmp", "gif", "heic", "heif", "jpeg", "jpg", "png", "webp"];

/// Adds the files that the host lists, but for those that the message has as inline parts too.
pub fn read<'a>(message: &mut Message, host: Option<impl Value<'a>>) {
    let Some(files) = host.and_then(|host| host.get(Field::Media)) else { return };
    let mut inline_images = message.images();
    for file in parts_of(Some(files)) {
        let stored_type = file
            .text_of(Field::Kind)
            .filter(|kind| kind != "unknown")
            .or_else(|| file.text_of(Field::ContentType));
        let kind = kind(stored_type.as_deref(), file.text_of(Field::Path).as_deref());
        if inline_images > 0 && matches!(kind, "image" | UNKNOWN_ATTACHMENT) {
            inline_images -= 1;
        } else {
            message.parts.push(Part::Attachment(kind.to_owned()));
        }
    }
}

/// `stored_type` is a kind of media or a MIME type. Without one, a file's name only shows what is no image.
fn kind(stored_type: Option<&str>, path: Option<&str>) -> &'static str {
    let stored_type = stored_type.unwrap_or_default().to_ascii_lowercase();
    let extension = path.and_then(|path| Path::new(path).extension());
    let may_be_image =
        extension.is_none_or(|own| IMAGE_EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)));
    match stored_type.split_once('/').unwrap_or((&stored_type, "")) {
        ("image" | "sticker", _) => "image",
        ("audio", _) => "audio",
        ("video", _) => "video",
        ("document" | "text", _) | (_, "pdf") => "document",
        ("", _) | (_, "octet-stream") if may_be_image => UNKNOWN_ATTACHMENT,
        _ => "file",
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_file_is_known_by_its_stored_type_and_then_by_its_name() {
        for (stored_type, path, kind) in [
            (Some("audio/ogg; codecs=opus"), Some("a.png"), "audio"),
            (Some("IMAGE/PNG"), None, "image"),
            (Some("sticker"), None, "image"),
            (Some("application/pdf"), None, "document"),
            (Some("application/zip"), None, "file"),
            (Some("application/octet-stream"), Some("a.JPG"), "attachment"),
            (None, Some("note.ogg"), "file"),
            (None, None, "attachment"),
        ] {
            assert_eq!(super::kind(stored_type, path), kind, "{stored_type:?} {path:?}");
        }
    }
}
