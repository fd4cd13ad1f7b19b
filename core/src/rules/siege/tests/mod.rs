mod playouts;
pub(super) use playouts::check_position;
